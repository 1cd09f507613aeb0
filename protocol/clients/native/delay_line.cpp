#include "protocol/clients/native/delay_line.h"

#include <algorithm>

#include "sim/core/hash.h"

namespace cindertide {
namespace {

// Linux's shortest wait before TCP sends a segment again.
constexpr std::chrono::milliseconds kRetransmission{200};

}  // namespace

void DelayLine::put(Packet packet, const BadNetwork& network, Clock::time_point now) {
  const auto share = [&] {
    return static_cast<double>(hash_values(network.seed, name_, ++draws_) >> 11U) * 0x1p-53;
  };
  const auto arrival = [&] {
    return now + network.delay +
           std::chrono::duration_cast<Clock::duration>(network.jitter * share());
  };
  const bool lost = share() < network.loss;
  if (packet.kind != Kind::kDatagram) {
    stream_clear_ = std::max(stream_clear_, lost ? arrival() + kRetransmission : arrival());
    flying_.emplace(stream_clear_, std::move(packet));
  } else if (!lost) {
    if (share() < network.duplicates) flying_.emplace(arrival(), packet);
    flying_.emplace(arrival(), std::move(packet));
  }
}

std::optional<DelayLine::Packet> DelayLine::take(Clock::time_point now) {
  if (flying_.empty() || flying_.begin()->first > now) return std::nullopt;
  return std::move(flying_.extract(flying_.begin()).mapped());
}

}  // namespace cindertide
