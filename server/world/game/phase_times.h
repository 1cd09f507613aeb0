// Where the time of all ticks so far has gone.
#pragma once

#include <array>
#include <chrono>
#include <utility>

#include "sim/tick/simulation.h"

namespace cindertide {

struct PhaseTimes {
  // By Phase.
  std::array<std::chrono::nanoseconds, raw(Phase::kPhysics) + 1> step{};
  std::chrono::nanoseconds replication{};
  std::chrono::nanoseconds store{};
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
