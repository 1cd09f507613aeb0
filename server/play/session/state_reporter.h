// Chooses when a client is told the exact state of its body.
#pragma once

#include <optional>

#include "protocol/wire/session_messages.h"

namespace cindertide {

class StateReporter {
 public:
  enum class Route : std::uint8_t { kNone, kLatest, kStream };

  explicit StateReporter(Tick joined) : last_sent_(joined) {}

  // Each tick. A state that changes goes where the latest wins, with a snapshot if one is going.
  // One that has stopped changing goes once more, by the stream, as no later one will make up for
  // its loss.
  Route route(const message::PlayerState& state, Tick now, bool with_snapshot, bool asleep);

 private:
  std::optional<message::PlayerState> sent_;
  Tick last_sent_;
  bool confirmed_ = false;
};

}  // namespace cindertide
