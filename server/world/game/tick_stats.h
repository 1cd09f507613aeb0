// How long ticks take, for `status`, pings and metrics.
#pragma once

#include <array>
#include <chrono>
#include <utility>

#include "server/world/game/tick_times.h"
#include "sim/tick/simulation.h"

namespace cindertide {

// Summed over all ticks so far.
struct PhaseTimes {
  // By Phase.
  std::array<std::chrono::nanoseconds, raw(Phase::kPhysics) + 1> step{};
  std::chrono::nanoseconds replication{};
  std::chrono::nanoseconds store{};
};

struct TickStats {
  PhaseTimes phases;
  // Only `serve` records tick times.
  TickTimes ticks;
};

class Stopwatch {
 public:
  // The time since it was made, or since the last lap.
  std::chrono::nanoseconds lap() {
    const auto start = std::exchange(start_, std::chrono::steady_clock::now());
    return start_ - start;
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace cindertide
