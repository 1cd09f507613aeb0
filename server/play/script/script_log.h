// A script's lines in the log, at a bounded rate. Time here is the game's.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "server/base/log.h"
#include "sim/core/ids.h"

namespace cindertide::script {

class ScriptLog {
 public:
  explicit ScriptLog(Log write) : write_(std::move(write)) {}

  void print(std::string_view text, Tick now);
  // A text that repeats is written once in ten seconds, with a count.
  void fail(const std::string& text, Tick now);
  // So that a new script's first failure is always seen.
  void forget_failures();

 private:
  struct Ration {
    std::uint64_t ticks_per_line = 0;
    std::uint64_t burst_lines = 0;
    // The time by which the rate limit has allowed for all lines written so far.
    std::uint64_t paid_until = 0;
    std::uint64_t left_out = 0;
  };
  struct Repeat {
    Tick written{};
    std::uint64_t since = 0;
  };

  bool write(Ration& ration, LogLevel level, std::string_view text, Tick now);

  Log write_;
  Ration prints_{.ticks_per_line = 3, .burst_lines = 1000};
  Ration failures_{.ticks_per_line = kTicksPerSecond, .burst_lines = 20};
  std::map<std::string, Repeat> repeats_;
};

}  // namespace cindertide::script
