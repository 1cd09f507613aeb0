// How a ClientSession follows a Transfer to another server, and turns back if that fails.
#include <utility>

#include "protocol/clients/core/client_session.h"

namespace cindertide {
namespace {

constexpr int kMaxHops = 8;
constexpr std::chrono::seconds kJourneyPatience{10};

}  // namespace

bool ClientSession::is_listening() const {
  if (goodbye_) return false;
  if (journey_) return journey_->deadline.has_value();
  return !resumption_ || resumption_->is_trying();
}

void ClientSession::set_out(message::Transfer transfer) {
  if (!resumption_) {
    suspend({GoodbyeReason::kTransferred,
             "neither " + transfer.server + " nor the server before it took the player"});
  }
  hops_ = journey_ ? hops_ + 1 : 1;
  journey_ = Journey{std::move(transfer)};
  if (hops_ > kMaxHops) turn_back({GoodbyeReason::kTransferred, "too many transfers in a row"});
}

ClientSession::Output ClientSession::travel(Journey& journey, Clock::time_point now) {
  if (journey.deadline) {
    if (now > *journey.deadline) turn_back({GoodbyeReason::kSilent, "no answer came"});
    return {};
  }
  journey.deadline = now + kJourneyPatience;
  reader_ = FrameReader();
  send(message::Hello{.ticket = journey.to.ticket});
  return {.stream = writer_.take(), .reconnect = true, .address = journey.to.address};
}

void ClientSession::turn_back(message::Goodbye cause) {
  if (journey_) cause.text = "the transfer to " + journey_->to.server + " failed: " + cause.text;
  journey_.reset();
  if (resumption_ && can_resume()) return resumption_->attempt_failed();
  goodbye_ = std::move(cause);
}

}  // namespace cindertide
