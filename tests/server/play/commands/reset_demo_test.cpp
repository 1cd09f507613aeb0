#include "tests/server/play/commands/console_fixture.h"

namespace cindertide {
namespace {

using ResetDemo = ConsoleTest;

TEST_F(ResetDemo, UndoesFireFloodAndBuildingButInProtectedRegions) {
  restart("[world]\ngenerator = 'demo'\n");
  const auto census = [&] {
    std::vector<nlohmann::json> counts{run("status")["bodies"]};
    for (const std::string name : {"wood", "grass", "thatch", "water", "gas", "sea", "air"}) {
      counts.push_back(run("count 32672 32672 0 32863 32863 99 " + name));
    }
    return counts;
  };
  run("reset-demo");
  const auto fresh = census();
  run("watch 32736 32704 32831 32831");
  run("fill 32812 32715 46 32812 32721 54 air");
  run("ignite 32758 32819 seed=1");
  run("fill 32768 32768 110 32769 32768 110 wood");
  run("protect hut 32768 32768 110 32768 32768 110");
  run("fill 32620 32620 120 32620 32620 120 wood");
  run("unload 32620 32620 32620 32620");
  run("tick 300");
  ASSERT_NE(census(), fresh);

  EXPECT_GT(run("reset-demo")["cells"], 0);
  EXPECT_EQ(census(), fresh);
  EXPECT_EQ(run("status")["fires"], 0);
  EXPECT_EQ(run("count 32768 32768 110 32769 32768 110 wood")["cells"], 1);
  EXPECT_EQ(run("load 32620 32620 32620 32620")["columns"], 1);
  EXPECT_EQ(run("cell 32620 32620 120")["block"], "air");
  run("tick 60");
  EXPECT_EQ(run("watcher 1")["in_sync"], true);
}

}  // namespace
}  // namespace cindertide
