// The server's tick as a client reckons it from pongs.
#pragma once

#include <chrono>
#include <cstdint>
#include <deque>
#include <optional>

namespace cindertide {

class ServerClock {
 public:
  using Clock = std::chrono::steady_clock;

  // `tick` is the low 32 bits.
  void hear(std::uint32_t tick, Clock::duration round_trip, Clock::time_point now);
  // It runs on past 2^32. It slews toward each new estimate, and so never goes back, unless that is
  // over half a second away. Nothing before the first pong.
  std::optional<double> tick_at(Clock::time_point now) const;
  // Those low 32 bits as the nearest tick of this clock.
  double widen(std::uint32_t tick) const;
  // The usual worst delay of the server's messages, in ticks.
  double delay_ticks(Clock::time_point now) const { return delay_.at(now); }

 private:
  // A value that moves toward its target at a bounded rate.
  struct Slewed {
    double at(Clock::time_point now) const;
    void aim(double next, Clock::time_point now);

    double start = 0;
    double target = 0;
    Clock::time_point since;
  };
  struct Sample {
    // The server's tick less this side's time in ticks.
    double offset = 0;
    double round_trip_ticks = 0;
  };

  std::deque<Sample> samples_;
  std::int64_t last_tick_ = 0;
  Slewed offset_;
  Slewed delay_;
};

}  // namespace cindertide
