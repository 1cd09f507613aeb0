#include "protocol/wire/datagram.h"

#include <algorithm>

#include "sim/core/invariant.h"

namespace cindertide {
namespace {

constexpr std::size_t kHeaderFieldBytes = 8;

std::uint64_t load_header_field(ByteView bytes) {
  std::uint64_t value = 0;
  for (const std::uint8_t each : bytes.first(kHeaderFieldBytes)) {
    value = (value << 8U) | each;
  }
  return value;
}

void store_header_field(std::span<std::uint8_t> bytes, std::uint64_t value) {
  for (std::size_t i = kHeaderFieldBytes; i-- > 0; value >>= 8U) {
    bytes[i] = static_cast<std::uint8_t>(value);
  }
}

}  // namespace

std::optional<UdpToken> token_of(ByteView datagram) {
  if (datagram.size() < kDatagramHeaderBytes + kDatagramTagBytes) return std::nullopt;
  if (datagram.size() > kMaxDatagramBytes) return std::nullopt;
  UdpToken token;
  std::copy_n(datagram.begin(), token.size(), token.begin());
  return token;
}

bool ReplayWindow::is_fresh(std::uint64_t counter) const {
  return counter > highest_ || (highest_ - counter < kSize && !seen_[highest_ - counter]);
}

bool ReplayWindow::mark(std::uint64_t counter) {
  if (counter > highest_) {
    seen_ <<= std::min<std::uint64_t>(counter - highest_, kSize);
    highest_ = counter;
  }
  seen_.set(highest_ - counter);
  return counter == highest_;
}

DatagramChannel::DatagramChannel(DatagramCipher cipher, const UdpKeys& keys, End end,
                                 std::uint64_t first_counter)
    : cipher_(cipher),
      token_(keys.token),
      sealing_key_(end == End::kClient ? keys.to_server : keys.to_client),
      opening_key_(end == End::kClient ? keys.to_client : keys.to_server),
      next_counter_(first_counter) {}

Bytes DatagramChannel::seal(ByteView payload) {
  invariant(payload.size() <= kMaxDatagramPayloadBytes, "a datagram's payload fits");
  invariant(can_seal(), "no nonce is used twice");
  Bytes datagram(kDatagramHeaderBytes + payload.size() + kDatagramTagBytes);
  const std::span<std::uint8_t> bytes(datagram);
  std::ranges::copy(token_, bytes.begin());
  store_header_field(bytes.subspan(kHeaderFieldBytes), next_counter_++);
  const std::span<std::uint8_t> text = bytes.subspan(kDatagramHeaderBytes, payload.size());
  std::ranges::copy(payload, text.begin());
  DatagramTag tag{};
  invariant(cipher_.seal(sealing_key_, bytes.first(kDatagramHeaderBytes), text, tag),
            "the cipher seals");
  std::ranges::copy_backward(tag, bytes.end());
  return datagram;
}

std::optional<DatagramChannel::Opened> DatagramChannel::open(ByteView datagram) {
  if (token_of(datagram) != token_) return std::nullopt;
  const std::uint64_t counter = load_header_field(datagram.subspan(kHeaderFieldBytes));
  if (!window_.is_fresh(counter)) return std::nullopt;
  Opened opened{{datagram.begin() + kDatagramHeaderBytes, datagram.end() - kDatagramTagBytes}};
  DatagramTag tag;
  std::ranges::copy(datagram.last(kDatagramTagBytes), tag.begin());
  if (!cipher_.open(opening_key_, datagram.first(kDatagramHeaderBytes), opened.payload, tag))
    return std::nullopt;
  opened.newest = window_.mark(counter);
  return opened;
}

}  // namespace cindertide
