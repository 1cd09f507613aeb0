// One direction of a bad network, for testing a game on a good one.
#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <optional>

#include "protocol/wire/message.h"

namespace cindertide {

struct BadNetwork {
  // Each way, a packet takes `delay` and a random share of `jitter`.
  std::chrono::milliseconds delay{0};
  std::chrono::milliseconds jitter{0};
  // Shares of the packets, from 0 to 1. The stream loses nothing, but stalls as TCP does.
  double loss = 0;
  double duplicates = 0;
  std::uint64_t seed = 0;
};

class DelayLine {
 public:
  using Clock = std::chrono::steady_clock;
  // kEnd closes the stream, and its bytes are the cause.
  enum class Kind : std::uint8_t { kStream, kDatagram, kEnd };
  struct Packet {
    Kind kind{};
    Bytes bytes;
  };

  // Lines of one seed and different `name`s are independent.
  explicit DelayLine(std::uint64_t name) : name_(name) {}

  void put(Packet packet, const BadNetwork& network, Clock::time_point now);
  // The next that has arrived.
  std::optional<Packet> take(Clock::time_point now);
  bool empty() const { return flying_.empty(); }

 private:
  std::multimap<Clock::time_point, Packet> flying_;
  Clock::time_point stream_clear_;
  std::uint64_t name_;
  std::uint64_t draws_ = 0;
};

}  // namespace cindertide
