// A player's inputs, from their arrival in any order and number to steps of the body. Each input is
// exactly one step, so that the client can predict it: the body waits for a late one, and then
// catches up.
#pragma once

#include <cstddef>
#include <deque>
#include <optional>

#include "protocol/wire/session_messages.h"
#include "server/play/session/rate_limit.h"

namespace cindertide {

class InputQueue {
 public:
  // How far a body may fall behind by waiting. Past this it moves unsteered, so that holding inputs
  // back cannot keep it in the air.
  static constexpr int kMaxLagTicks = 75;
  // Past this the oldest are dropped. It has room for the burst that ends the longest wait.
  static constexpr std::size_t kCapacity = 90;
  // While more than this wait, a tick takes two.
  static constexpr std::size_t kSlack = 6;

  struct Steps {
    // A step to make at once, before the tick's own.
    std::optional<Steering> extra;
    Steering steering;
  };

  explicit InputQueue(RateLimit::Clock::time_point now);

  // Ignores those that are not newer than all before. Returns how many it dropped for room.
  std::size_t add(const message::Inputs& inputs);
  // For one tick. `asleep` is whether the body's last step left it as it was.
  Steps next(RateLimit::Clock::time_point now, bool asleep);

  std::optional<InputNumber> last_applied() const { return last_applied_; }
  // Whether that input was applied, or passed over.
  bool has_reached(InputNumber number) const {
    return last_applied_ && !is_after(number, *last_applied_);
  }

 private:
  struct Numbered {
    InputNumber number{};
    Steering steering;
  };
  Steering pop();
  bool may_end_a_rest() const;
  Steering without_input(bool at_rest);

  std::deque<Numbered> waiting_;
  std::optional<InputNumber> last_added_;
  std::optional<InputNumber> last_applied_;
  // By the clock and not by ticks, so that a server that runs slow still keeps up with its clients.
  RateLimit pace_;
  // What the last tick was given.
  Steering steering_;
  // The client owes no input: the body came to rest, or has waited its longest.
  bool unattended_ = true;
  double lag_ticks_ = 0;
};

}  // namespace cindertide
