// The layout of a sealed UDP datagram, with a key for each direction and a replay window.
#pragma once

#include <array>
#include <bitset>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "protocol/wire/message.h"

namespace cindertide {

inline constexpr std::size_t kMaxDatagramBytes = 1200;
// The token and the counter before the payload, and the tag after it.
inline constexpr std::size_t kDatagramHeaderBytes = 16;
inline constexpr std::size_t kDatagramTagBytes = 16;
inline constexpr std::size_t kMaxDatagramPayloadBytes =
    kMaxDatagramBytes - kDatagramHeaderBytes - kDatagramTagBytes;

// After this long with nothing heard by UDP, the server goes back to the stream.
inline constexpr std::chrono::seconds kUdpTimeout{3};

// Names the connection that a datagram belongs to. It is no secret.
using UdpToken = std::array<std::uint8_t, 8>;
using UdpKey = std::array<std::uint8_t, 32>;

struct UdpKeys {
  UdpToken token{};
  UdpKey to_server{};
  UdpKey to_client{};

  friend bool operator==(const UdpKeys&, const UdpKeys&) = default;
};

using DatagramTag = std::array<std::uint8_t, kDatagramTagBytes>;

// ChaCha20-Poly1305 on `text`, in place. The header is the associated data, and its counter is the
// nonce. `seal` writes the tag and `open` checks it. protocol/crypto/cipher.h has an
// implementation.
struct DatagramCipher {
  using Function = bool (*)(const UdpKey& key, ByteView header, std::span<std::uint8_t> text,
                            DatagramTag& tag);
  Function seal = nullptr;
  Function open = nullptr;
};

// The datagram's token, not yet authenticated. Nothing if the datagram is too short or too long.
std::optional<UdpToken> token_of(ByteView datagram);

// Remembers which of the latest counters were seen. Any older counts as seen.
class ReplayWindow {
 public:
  static constexpr std::size_t kSize = 256;

  bool is_fresh(std::uint64_t counter) const;
  // The counter must be fresh. Returns whether it is the highest so far.
  bool mark(std::uint64_t counter);

 private:
  std::uint64_t highest_ = 0;
  // Bit n is for highest_ - n.
  std::bitset<kSize> seen_;
};

// One end of one connection's datagrams.
class DatagramChannel {
 public:
  enum class End : std::uint8_t { kClient, kServer };
  struct Opened {
    Bytes payload;
    // No datagram that was sealed after it has been opened.
    bool newest = false;
  };

  DatagramChannel(DatagramCipher cipher, const UdpKeys& keys, End end,
                  std::uint64_t first_counter = 0);
  // A copy would repeat nonces.
  DatagramChannel(DatagramChannel&&) = default;
  DatagramChannel& operator=(DatagramChannel&&) = default;

  UdpToken token() const { return token_; }
  // A nonce may never repeat, so the last counter ends the channel.
  bool can_seal() const { return next_counter_ != UINT64_MAX; }
  // Requires can_seal(), and at most kMaxDatagramPayloadBytes.
  Bytes seal(ByteView payload);
  // Nothing if it is forged, damaged, repeated or too old.
  std::optional<Opened> open(ByteView datagram);

 private:
  DatagramCipher cipher_;
  UdpToken token_;
  UdpKey sealing_key_;
  UdpKey opening_key_;
  std::uint64_t next_counter_;
  ReplayWindow window_;
};

}  // namespace cindertide
