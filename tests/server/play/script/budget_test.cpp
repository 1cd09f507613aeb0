// The budget of a tick, and who bears the cost of what.
#include "server/play/script/tick_budget.h"
#include "tests/server/play/script/scripted.h"

namespace cindertide {
namespace {

using testing::Contains;

constexpr std::int64_t kPerTick = 2'000'000;
// What may be spent ahead, and the call that passes that.
constexpr std::int64_t kCredit = 21 * kPerTick;

class Budget : public ScriptTest {
 protected:
  // `spend` is charged that many instructions, and takes a fraction of their time.
  void start_load(const std::string& script) {
    start(
        "local texts = {} for _, n in ipairs{500000, 990000} do texts[n] = (')'):rep(n // 4) end "
        "function spend(n) load(texts[n], '') end " +
        script);
  }
  std::int64_t count(const char* name) { return rules_->counts().at(name); }
};

TEST_F(Budget, UnderAnyLoadLightWorkRunsEveryTickAndNothingStarves) {
  for (const auto& [load, culprit] : std::vector<std::pair<std::string, std::string>>{
           {"for i = 1, 63 do ct.on('tick', function() slow(i) end) end",
            "tick hook of game.lua:5"},
           {"for i = 1, 63 do ct.every(1, function() slow(i) end) end", "timers of game.lua:5"},
           {"local n = 0 local function two() ct.after(1, two) ct.after(1, two) n = n % 63 + 1 "
            "slow(n) end ct.after(1, two)",
            "timers of game.lua:5"},
           {"for i = 1, 63 do ct.on('death', function() slow(i) end) end "
            "for i = 1, 9 do ct.set_health(ct.spawn('crate', 512, 512, 9).entity, 0) end",
            "world's events"}}) {
    start_load(R"(local ran, hooks, timers = {}, 0, 0
      local function slow(i) ran[i] = true spend(990000) end
      ct.every(1, function() timers = timers + 1 end)
      ct.add_command('take', 'Counts.', function() print(#ran, hooks, timers) hooks, timers = 0, 0 end)
      )" + load +
               "\nct.on('tick', function() hooks = hooks + 1 end)");
    net_.run(40);
    run("take");
    net_.run(30);
    run("take");
    EXPECT_EQ(printed().back(), "63 30 30") << load;
    EXPECT_LT(count("instructions"), (70 * kPerTick) + kCredit) << load;
    EXPECT_THAT(errors(), ElementsAre(AllOf(HasSubstr("budget of a tick"), HasSubstr(culprit))));
  }
}

TEST_F(Budget, HooksThatFitRunEveryTickAfterASpike) {
  start_load(R"(local calls = 0
    for i = 1, 3 do ct.on('tick', function() calls = calls + 1 spend(500000) end) end
    for i = 1, 2 do ct.after(5, function() spend(990000) end) end
    ct.add_command('calls', 'Counts.', function() return calls end))");
  net_.run(10);
  EXPECT_EQ(run("calls"), R"({"value":30})");
}

TEST_F(Budget, OnePlayersFailingChatCostsOnlyThatPlayer) {
  start(R"(ct.on('chat', function(e) e.text:match('^%s*(.-)%s*$') end))");
  FakePeer& eve = net_.join({.name = "Eve"});
  FakePeer& ann = net_.join({.name = "Ann"});
  for (int line = 0; line < 8; ++line) {
    ASSERT_TRUE(eve->say("x" + std::string(1022, ' ') + "x") && ann->say("hello"));
    net_.run(10);
  }
  EXPECT_THAT(chat_of(ann), Contains("Ann: hello").Times(8));
  EXPECT_THAT(errors(), Contains(HasSubstr("in a hook for chat, for the player 'Eve'")));
  EXPECT_LT(count("failures"), 8);
}

TEST_F(Budget, OnePlayersSlowRequestsDelayOnlyThatPlayer) {
  start_load(R"(
    local function work(e) if e.name == 'Eve' then spend(990000) end print(e.name, e.data) end
    ct.on('message', work) ct.on('edit', work))");
  FakePeer& eve = net_.join({.name = "Eve"});
  FakePeer& ann = net_.join({.name = "Ann"});
  for (int i = 0; i < 30; ++i) {
    ASSERT_TRUE(eve->send_game_message({"m", std::to_string(i)}));
    eve->edit({EditAction::kDig, {514, 512, 3}});
  }
  ASSERT_TRUE(ann->send_game_message({"m", "mine"}));
  ann->edit({EditAction::kDig, {510, 512, 3}});
  net_.run(4);
  EXPECT_THAT(run("cell 510 512 3"), HasSubstr("air"));
  EXPECT_THAT(printed_, Contains("Ann mine"));
  EXPECT_GT(count("events_waiting"), 5);
  net_.run(4 * kSecond);
  EXPECT_THAT(printed(), Contains("Eve 29"));
  EXPECT_THAT(errors(), AllOf(Not(IsEmpty()), Each(HasSubstr("the player 'Eve'"))));
}

TEST_F(Budget, CollectingGarbageFailsNoHook) {
  settings_ = {.max_instructions = 60'000, .max_memory_mb = 4};
  for (const int kibibytes : {2300, 3400, 3800}) {
    start("held = {} while collectgarbage('count') < " + std::to_string(kibibytes) + R"( do
      held = {held, ('x'):rep(1000)} end
      ct.on('tick', function(tick)
        for i = 1, 300 do local _ = {i} end
        local _ = ('y'):rep(20000)
        if tick % 250 == 0 then collectgarbage() end
      end))");
    net_.run(300);
    EXPECT_THAT(errors(), IsEmpty()) << kibibytes;
  }
}

TEST_F(Budget, AHookThatLeaksToTheLimitRestsAndTheLogSaysWhy) {
  settings_.max_memory_mb = 1;
  start("ct.on('tick', function() for i = 1, 2000 do held = {held} end end)");
  net_.run(130);
  EXPECT_THAT(errors(), ElementsAre(HasSubstr("script.max_memory_mb")));
  EXPECT_LE(count("failures"), 6);
}

TEST_F(Budget, ASearchForBodiesCostsByWhatItFinds) {
  start(R"(
    for i = 1, 13 do ct.spawn('crate', 500 + i, 512, 4) end
    ct.add_command('all', 'Counts.', function() return #ct.entities(0, 0, 0, 65535, 65535, 255) end))");
  EXPECT_EQ(run("all"), R"({"value":13})");
  EXPECT_LT(count("instructions"), 500);
}

TEST_F(Budget, ACommandThatGeneratesLandPaysForItEvenIfItFails) {
  start(
      "ct.add_command('try', 'Tries.', function() while true do ct.ignite(1, 1) print() end end)");
  EXPECT_THAT(run("try"), HasSubstr("over the budget"));
  EXPECT_LT(printed().size(), 50U);
  errors();
}

TEST_F(Budget, AThinBoxCostsByItsRows) {
  start(
      "ct.add_command('thin', 'Counts.', function() ct.count(512, 512, 0, 512, 543, 63, 'air') "
      "end)");
  run("thin");
  EXPECT_GT(count("instructions"), 300 + (32 * 64 / 2));
}

TEST(TickBudget, TimeCountsWhereItIsMoreThanTheInstructions) {
  script::TickBudget budget(1'000'000);
  script::Account slow;
  int calls = 0;
  for (int tick = 0; tick < 600; ++tick) {
    budget.begin_tick();
    for (; budget.admit(slow); ++calls) {
      budget.spend(slow, budget.cost_of(100, std::chrono::milliseconds(80)));
    }
  }
  EXPECT_NEAR(calls, 60, 2);
}

TEST(PlayersBudget, AllowsARequestInTheTickAfterASlowOne) {
  script::TickBudget budget(1'000'000);
  budget.spend_for_player("ann", budget.cost_of(0, std::chrono::milliseconds(20)));
  EXPECT_FALSE(budget.admit_player("ann"));
  budget.begin_tick();
  EXPECT_TRUE(budget.admit_player("ann"));
  budget.spend_for_player("ann", budget.cost_of(0, std::chrono::milliseconds(20)));
  budget.begin_tick();
  EXPECT_FALSE(budget.admit_player("ann"));
}

}  // namespace
}  // namespace cindertide
