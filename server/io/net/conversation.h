// What an accepted connection speaks, as a machine that takes bytes and gives bytes. The network's
// thread drives it, beneath TLS where there is any.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "server/io/net/traffic.h"

namespace cindertide {

inline ByteView bytes_of(std::string_view text) {
  return {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()};
}
inline std::string_view text_of(ByteView bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

struct Caller {
  Endpoint peer;
  // It speaks TLS.
  bool secure = false;
  // From any thread, while the network lives: ends a Next::kWait.
  std::function<void()> wake;
};

struct Turn {
  // Taken once `reply` has left the process, so a peer that does not read is not read from.
  enum class Next : std::uint8_t {
    kRead,
    kContinue,  // receive() is called with no bytes
    kWait,      // the same, once Caller::wake has been called
    kClose,
  };
  static constexpr std::chrono::milliseconds kForEver = std::chrono::milliseconds::max();

  Bytes reply;
  Next next = Next::kRead;
  // The connection becomes a session, whose limits replace the listener's.
  bool joins_game = false;
  Bytes for_game;
  // For the session, with Next::kClose.
  std::string cause;
  // If set, it replaces the time that is left until time_out().
  std::optional<std::chrono::milliseconds> patience;
};

class Conversation {
 public:
  Conversation() = default;
  virtual ~Conversation() = default;
  Conversation(const Conversation&) = delete;
  Conversation& operator=(const Conversation&) = delete;

  // Called with no bytes at the start, too.
  virtual Turn receive(ByteView bytes) = 0;
  // What the peer is sent for bytes of its session.
  virtual Bytes carry(Bytes bytes, bool /*last*/) { return bytes; }
  // The last bytes for a peer that took too long.
  virtual Bytes time_out() { return {}; }
};

}  // namespace cindertide
