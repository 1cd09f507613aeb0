// Which zones and protected regions a body is in.
#include <rapidcheck/gtest.h>

#include "server/play/script/region_index.h"
#include "tests/server/play/script/scripted.h"

namespace cindertide {
namespace {

using Zones = ScriptTest;

RC_GTEST_PROP(RegionIndex, FindsWhatASearchOfAllBoxesFinds, ()) {
  std::mt19937 random(*rc::gen::arbitrary<std::uint32_t>());
  const auto below = [&](int end) { return static_cast<int>(random() % end); };
  const auto near = [&](BlockPos pos) {
    const auto step = [&] { return (below(2) == 0 ? 1 : -1) * below(1 << below(10)); };
    return pos + BlockPos{step(), step(), below(2)};
  };
  script::RegionIndex index;
  std::map<std::string, script::Place> all;
  for (int round = 0; round < 200; ++round) {
    const std::string name = std::to_string(below(30));
    const BlockPos corner = near({});
    const script::Place place{static_cast<MapId>(below(2)), Box::between(corner, near(corner))};
    if (below(4) == 0) {
      index.erase(name);
      all.erase(name);
    } else {
      index.set(name, place);
      all[name] = place;
    }
    for (const BlockPos cell : {near({}), near(corner), place.box.low, place.box.high}) {
      std::vector<std::string> found;
      std::vector<std::string> expected;
      index.find_names(place.map, cell, found);
      std::ranges::sort(found);
      for (const auto& [each, at] : all) {
        if (at.map == place.map && at.box.contains(cell)) expected.push_back(each);
      }
      RC_ASSERT(found == expected);
    }
  }
}

// Small boxes are searched chunk by chunk, and large ones through the chunks that hold a body.
TEST_F(Zones, ABoxOfAnySizeHasTheBodiesThatASearchOfAllFinds) {
  start(R"(
    math.randomseed(1)
    local crates = {}
    for id = 1, 30 do
      local x, y, z = math.random(440, 580), math.random(440, 580), math.random(4, 60)
      crates[ct.spawn('crate', x + 0.5, y + 0.5, z).entity] = {x, y, z}
    end
    for round = 1, 300 do
      local x, y, z = math.random(440, 580), math.random(440, 580), math.random(0, 63)
      local reach, expected = 1 << math.random(0, 10), {}
      for id, at in ipairs(crates) do
        local far = math.max(math.abs(at[1] - x), math.abs(at[2] - y), math.abs(at[3] - z))
        if far <= reach then table.insert(expected, id) end
      end
      local found = ct.entities(x - reach, y - reach, z - reach, x + reach, y + reach, z + reach)
      assert(table.concat(found, ' ') == table.concat(expected, ' '), round)
    end)");
}

TEST_F(Zones, AreNamedWhateverTheCaseAndTheFormOfAccents) {
  start(R"(
    for _, event in ipairs{'enter', 'exit'} do ct.on(event, function(e) print(event, e.region) end) end
    ct.zone('Café', 0, 0, 0, 1, 1, 1)
    ct.zone('CAFE\u{301}', 500, 500, 0, 520, 520, 9)
    ct.spawn('crate', 512.5, 512.5, 4)
    ct.after(5, function() ct.zone('CAFÉ') end))");
  net_.run(10);
  EXPECT_THAT(printed(), ElementsAre("enter Café", "exit Café"));
}

TEST_F(Zones, ABodyAtRestEntersAndLeavesWhatComesAndGoesAroundIt) {
  const std::string hooks = R"(
    for _, event in ipairs{'enter', 'exit'} do ct.on(event, function(e) print(event, e.region) end) end
    ct.add_command('move', 'Moves it.', function(words) ct.zone('z', words[1], 0, 0, 520, 520, 9) end))";
  start(hooks);
  run("spawn crate 512.5 512.5 4");
  run("settle 600");
  for (const auto& [command, event] : std::vector<std::pair<std::string, std::string>>{
           {"move 500", "enter z"},
           {"move 501", ""},
           {"protect m 510 510 0 515 515 9", "enter m"},
           {"protect a 500 500 0 501 501 9", ""},
           {"move 515", "exit z"},
           {"unprotect m", "exit m"},
           {"move 500", "enter z"},
           {"reload", "exit z"}}) {
    run(command);
    net_.run(2);
    const std::vector<std::string> lines = printed();
    EXPECT_EQ(lines, event.empty() ? std::vector<std::string>() : std::vector{event}) << command;
  }
}

}  // namespace
}  // namespace cindertide
