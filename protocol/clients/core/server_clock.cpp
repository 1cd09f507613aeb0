#include "protocol/clients/core/server_clock.h"

#include <algorithm>
#include <cmath>

#include "sim/core/ids.h"

namespace cindertide {
namespace {

// A server that is overloaded loses ticks, so old samples go stale.
constexpr std::size_t kSamples = 8;
constexpr double kSlewRate = 0.1;
constexpr double kJumpTicks = kTicksPerSecond / 2.0;

double in_ticks(ServerClock::Clock::duration span) {
  return std::chrono::duration<double>(span).count() * kTicksPerSecond;
}

}  // namespace

double ServerClock::Slewed::at(Clock::time_point now) const {
  const double reach = std::max(0.0, in_ticks(now - since)) * kSlewRate;
  return start + std::clamp(target - start, -reach, reach);
}

void ServerClock::Slewed::aim(double next, Clock::time_point now) {
  const double present = at(now);
  *this = {std::abs(next - present) > kJumpTicks ? next : present, next, now};
}

double ServerClock::widen(std::uint32_t tick) const {
  return static_cast<double>(
      last_tick_ + static_cast<std::int32_t>(tick - static_cast<std::uint32_t>(last_tick_)));
}

void ServerClock::hear(std::uint32_t tick, Clock::duration round_trip, Clock::time_point now) {
  const bool first = samples_.empty();
  last_tick_ = first ? tick : static_cast<std::int64_t>(widen(tick));
  const double trip = in_ticks(round_trip);
  if (samples_.size() == kSamples) samples_.pop_front();
  samples_.push_back(
      {static_cast<double>(last_tick_) + (trip / 2) - in_ticks(now.time_since_epoch()), trip});
  // The shortest round trip gives the best estimate, as its two halves differ least. Ties go to the
  // newest sample.
  const Sample best =
      *std::ranges::min_element(samples_.rbegin(), samples_.rend(), {}, &Sample::round_trip_ticks);
  const double delay =
      std::ranges::max(samples_, {}, &Sample::round_trip_ticks).round_trip_ticks / 2;
  if (first) {
    offset_ = {best.offset, best.offset, now};
    delay_ = {delay, delay, now};
  }
  offset_.aim(best.offset, now);
  delay_.aim(delay, now);
}

std::optional<double> ServerClock::tick_at(Clock::time_point now) const {
  if (samples_.empty()) return std::nullopt;
  return in_ticks(now.time_since_epoch()) + offset_.at(now);
}

}  // namespace cindertide
