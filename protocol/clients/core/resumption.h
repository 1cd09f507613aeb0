// When a client whose connection has dropped tries another, and when it gives up.
#pragma once

#include <algorithm>
#include <chrono>
#include <optional>
#include <utility>

#include "protocol/wire/session_messages.h"

namespace cindertide {

class Resumption {
 public:
  using Clock = std::chrono::steady_clock;
  enum class Step : std::uint8_t { kWait, kConnect, kGiveUp };

  Resumption(message::Goodbye cause, std::chrono::seconds window)
      : cause_(std::move(cause)), window_(window) {}

  const message::Goodbye& cause() const { return cause_; }
  // Whether a new connection is waiting for its Welcome.
  bool is_trying() const { return trying_; }
  void attempt_failed() { trying_ = false; }

  // The window opens at the first call.
  Step next(Clock::time_point now) {
    if (!deadline_) {
      deadline_ = now + window_;
    } else if (now - attempted_ < (trying_ ? kAttemptTimeout : pause_)) {
      return Step::kWait;
    }
    if (now >= *deadline_) return Step::kGiveUp;
    pause_ = std::clamp(2 * pause_, kFirstPause, kLongestPause);
    attempted_ = now;
    trying_ = true;
    return Step::kConnect;
  }

 private:
  static constexpr std::chrono::milliseconds kFirstPause{250};
  static constexpr std::chrono::milliseconds kLongestPause{2000};
  static constexpr std::chrono::milliseconds kAttemptTimeout{5000};

  message::Goodbye cause_;
  std::chrono::seconds window_;
  std::optional<Clock::time_point> deadline_;
  Clock::time_point attempted_;
  std::chrono::milliseconds pause_{0};
  bool trying_ = false;
};

}  // namespace cindertide
