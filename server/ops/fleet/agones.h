// What a server tells its Agones sidecar, over the REST SDK, and when.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>

#include "server/config/settings.h"
#include "server/io/http/fetch.h"
#include "server/ops/fleet/agones_counter.h"
#include "server/ops/monitor/health.h"

namespace cindertide {

struct MatchState {
  std::size_t players = 0;
  // Whether a player is on the way to or from another server.
  bool transferring = false;
  // By the `shutdown` command.
  bool over = false;
  // How many players have joined since the start. AgonesThread counts them.
  std::uint64_t joins = 0;
};

// Its calls wait for the sidecar, and the caller supplies the time.
class Agones {
 public:
  using Clock = std::chrono::steady_clock;

  // How often to call step().
  static constexpr std::chrono::seconds kPeriod{1};

  Agones(const AgonesSettings& settings, std::size_t max_players, Log log)
      : settings_(settings), max_players_(max_players), log_(std::move(log)) {}

  void step(Condition condition, const MatchState& match, Clock::time_point now);
  // For a process that is ending. It tries once.
  void finish();

 private:
  // Gives nothing unless the sidecar agrees. The log has each kind of failure once in a row.
  std::optional<std::string> call(const std::string& method, const std::string& path,
                                  std::string body = "{}");
  bool is_sidecar_silent() const { return failures_.contains(""); }
  std::string read_state();
  void ask_to_be_ready(Clock::time_point now);
  void count_players(const MatchState& match, Clock::time_point now);
  bool has_been_idle(const MatchState& match, Clock::time_point now);

  AgonesSettings settings_;
  std::size_t max_players_;
  Log log_;
  // By method and path. A sidecar that does not answer has the empty one.
  std::map<std::string, int> failures_;
  bool has_served_ = false;
  // Once Agones has shown any state after Scheduled, Ready is never sent again.
  bool past_ready_ = false;
  bool match_began_ = false;
  bool shutting_down_ = false;
  PlayerCounter counter_;
  std::optional<Clock::time_point> empty_since_;
  Clock::time_point next_ready_;
  Clock::time_point next_shutdown_;
};

}  // namespace cindertide
