#include "server/ops/fleet/agones.h"

#include <gmock/gmock.h>

#include "tests/server/ops/fleet/mock_sidecar.h"

namespace cindertide {
namespace {

using testing::Contains;
using testing::HasSubstr;
using State = MockSidecar::State;

// The sidecar is real HTTP, and the clock is the test's.
struct AgonesTest : testing::Test {
  void run(int seconds, Condition condition = Condition::kServing) {
    for (int second = 0; second < seconds; ++second)
      agones.step(condition, match, now += Agones::kPeriod);
  }
  void become_allocated() {
    sidecar.start();
    run(2);
    ASSERT_EQ(sidecar.now().state, "Ready");
    sidecar.set(&State::state, "Allocated");
  }
  void join(std::size_t players) {
    match.players += players;
    match.joins += players;
  }
  std::int64_t count_after(int seconds) {
    run(seconds);
    return sidecar.now().count;
  }

  MockSidecar sidecar;
  std::vector<std::string> log;
  Agones agones{{true, 60, sidecar.port()}, 16, [this](LogLevel, const std::string& line) {
                  log.push_back(line);
                }};
  MatchState match;
  Agones::Clock::time_point now;
};

TEST_F(AgonesTest, ASlowStartIsHealthyButNotReady) {
  sidecar.start();
  run(30, Condition::kStarting);
  EXPECT_EQ(sidecar.heard("/health"), 30);
  EXPECT_EQ(sidecar.heard("/ready"), 0);
  run(30);
  EXPECT_EQ(sidecar.heard("/ready"), 1);
}

TEST_F(AgonesTest, PingsStopWhileTheTickIsFrozen) {
  become_allocated();
  const auto before = sidecar.heard("/health");
  run(20, Condition::kStuck);
  EXPECT_EQ(sidecar.heard("/health"), before);
  run(1);
  EXPECT_EQ(sidecar.heard("/health"), before + 1);
}

TEST_F(AgonesTest, ASidecarThatStartsLateAndRestartsHearsReadyOnce) {
  run(30);
  EXPECT_THAT(log, testing::ElementsAre(HasSubstr("waiting for the Agones sidecar")));
  become_allocated();
  match.players = 3;
  run(1);
  sidecar.set(&State::down, true);
  sidecar.set(&State::count, 0);
  run(2);
  sidecar.set(&State::down, false);
  run(1);
  EXPECT_EQ(sidecar.now().count, 3);
  run(30);
  EXPECT_EQ(sidecar.heard("/ready"), 1);
  EXPECT_EQ(sidecar.now().state, "Allocated");
}

TEST_F(AgonesTest, ReadyIsNotRepeatedWhenOnlyItsReplyWasLost) {
  sidecar.set(&State::loses_ready_replies, true);
  sidecar.start();
  run(1);
  sidecar.set(&State::state, "Allocated");
  run(30);
  EXPECT_EQ(sidecar.heard("/ready"), 1);
}

TEST_F(AgonesTest, ReadyIsRepeatedWhenItNeverTookEffect) {
  sidecar.set(&State::loses_writes, true);
  sidecar.start();
  run(3);
  sidecar.set(&State::loses_writes, false);
  run(30);
  EXPECT_EQ(sidecar.heard("/ready"), 2);
  EXPECT_EQ(sidecar.now().state, "Ready");
}

TEST_F(AgonesTest, AProcessThatStartsOnAnAllocatedServerNeverSaysReady) {
  sidecar.set(&State::state, "Allocated");
  sidecar.start();
  run(20);
  sidecar.set(&State::state, "Scheduled");
  run(20);
  EXPECT_EQ(sidecar.heard("/ready"), 0);
}

TEST_F(AgonesTest, TheCounterFollowsThePlayers) {
  become_allocated();
  for (const std::size_t players : {1, 16, 0}) {
    match.players = players;
    run(1);
    EXPECT_EQ(sidecar.now().count, players);
  }
  EXPECT_EQ(sidecar.now().capacity, 16);
}

TEST_F(AgonesTest, AReservedSeatIsKeptUntilItsPlayerJoinsOrItLapses) {
  become_allocated();
  sidecar.reserve(3);
  EXPECT_EQ(count_after(15), 3);
  join(2);
  EXPECT_EQ(count_after(1), 3);
  --match.players;
  EXPECT_EQ(count_after(1), 2);
  sidecar.reserve(4);
  EXPECT_EQ(count_after(43), 6);
  EXPECT_EQ(count_after(1), 5) << "the third of the first party never came";
  sidecar.reserve(-2);
  EXPECT_EQ(count_after(1), 3);
  join(1);
  --match.players;
  EXPECT_EQ(count_after(1), 2) << "one took a reserved seat as another left";
  join(3);
  EXPECT_EQ(count_after(20), 4);
}

TEST_F(AgonesTest, ASeatThatIsReservedWhileTheCountChangesIsKept) {
  become_allocated();
  join(1);
  sidecar.set(&State::racing_seats, 2);
  EXPECT_EQ(count_after(15), 3);
  join(3);
  sidecar.set(&State::racing_seats, 13);
  EXPECT_EQ(count_after(3), 16) << "the sidecar refused to pass the capacity";
  EXPECT_EQ(count_after(60), 4);
}

TEST_F(AgonesTest, AChangeWhoseReplyIsLostCountsOnce) {
  become_allocated();
  sidecar.set(&State::loses_counter_replies, true);
  join(3);
  EXPECT_EQ(count_after(3), 3);
  sidecar.reserve(2);
  --match.players;
  EXPECT_EQ(count_after(3), 4);
}

TEST_F(AgonesTest, AChangeThatARestartingSidecarLosesIsSentAgain) {
  become_allocated();
  join(3);
  run(1);
  sidecar.reserve(2);
  --match.players;
  sidecar.set(&State::holds_counter_writes, true);
  EXPECT_EQ(count_after(1), 5);
  sidecar.set(&State::down, true);
  sidecar.forget_held_writes();
  run(2);
  sidecar.set(&State::down, false);
  sidecar.set(&State::holds_counter_writes, false);
  EXPECT_EQ(count_after(1), 4);
}

TEST_F(AgonesTest, AChangeThatWaitsInTheSidecarIsNotSentTwice) {
  become_allocated();
  sidecar.set(&State::holds_counter_writes, true);
  join(2);
  run(3);
  sidecar.reserve(1);
  run(3);
  sidecar.set(&State::holds_counter_writes, false);
  EXPECT_EQ(count_after(1), 3);
}

TEST_F(AgonesTest, ASmallerCapacityIsKeptAndTheCountStaysWithinIt) {
  sidecar.set(&State::capacity, 4);
  become_allocated();
  join(6);
  EXPECT_EQ(count_after(12), 4);
  EXPECT_EQ(sidecar.now().capacity, 4);
  match.players = 3;
  EXPECT_EQ(count_after(1), 3);
  EXPECT_THAT(log, testing::Not(Contains(HasSubstr("refused"))));
}

TEST_F(AgonesTest, AnEmptyMatchWaitsAgainForANewReservation) {
  become_allocated();
  run(60);
  sidecar.reserve(1);
  run(59);
  EXPECT_EQ(sidecar.now().state, "Allocated");
  run(3);
  EXPECT_EQ(sidecar.now().state, "Shutdown");
}

TEST_F(AgonesTest, AFleetWithNoCounterStillWorksAndIsToldOnce) {
  sidecar.set(&State::has_counter, false);
  become_allocated();
  run(40);
  EXPECT_THAT(log, Contains(HasSubstr("counter not found")).Times(1));
}

TEST_F(AgonesTest, AServerInThePoolWaitsForEverButAnEmptyMatchEnds) {
  sidecar.start();
  run(100);
  sidecar.set(&State::state, "Allocated");
  run(50);
  match.players = 1;
  run(1);
  match.players = 0;
  run(59);
  EXPECT_EQ(sidecar.now().state, "Allocated");
  run(3);
  EXPECT_EQ(sidecar.now().state, "Shutdown");
  agones.finish();
  EXPECT_EQ(sidecar.heard("/shutdown"), 1);
}

TEST_F(AgonesTest, AMatchThatIsOverWaitsForItsTransfersAndForTheSidecar) {
  become_allocated();
  match = {.players = 2, .transferring = true, .over = true};
  run(5);
  EXPECT_EQ(sidecar.heard("/shutdown"), 0);
  match.transferring = false;
  sidecar.set(&State::down, true);
  run(5);
  sidecar.set(&State::down, false);
  run(1);
  EXPECT_EQ(sidecar.now().state, "Shutdown");
}

TEST(Fetch, AnAnswerThatIsCutShortOrIsNotHttpFails) {
  MockHttp server([](const MockHttp::Request& request) { return request.body; });
  server.start();
  const auto answer = [&](const std::string& bytes) {
    const auto fetched =
        fetch({{"localhost", server.port()}, "/", std::chrono::seconds(60), "POST", bytes});
    return fetched ? fetched->body : fetched.error().message;
  };
  EXPECT_EQ(answer("HTTP/1.0 200 OK\r\n\r\nto the end"), "to the end");
  EXPECT_THAT(answer("HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\nshort"),
              HasSubstr("no answer from localhost"));
  EXPECT_THAT(answer("SSH-2.0\r\n"), HasSubstr("not HTTP"));
}

}  // namespace
}  // namespace cindertide
