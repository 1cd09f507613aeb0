// How long the last ten seconds' ticks took.
#pragma once

#include <array>
#include <chrono>
#include <cstddef>

#include "sim/core/ids.h"

namespace cindertide {

// All 0 before the first tick.
struct TickSummary {
  double p50_ms = 0, p99_ms = 0, max_ms = 0;
};

class TickTimes {
 public:
  static constexpr std::size_t kWindowTicks = std::size_t{10} * kTicksPerSecond;

  void record(std::chrono::nanoseconds duration) { window_[count_++ % kWindowTicks] = duration; }
  TickSummary summary() const;
  // The mean over the last half second. Cheap enough to call for every ping.
  std::chrono::microseconds recent_mean() const;

 private:
  std::array<std::chrono::nanoseconds, kWindowTicks> window_{};
  std::size_t count_ = 0;
};

}  // namespace cindertide
