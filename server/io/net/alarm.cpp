#include "server/io/net/alarm.h"

#include <asio/io_context.hpp>
#include <asio/post.hpp>
#include <asio/steady_timer.hpp>
#include <atomic>

namespace cindertide {

struct Alarm::State {
  asio::io_context context{1};
  asio::steady_timer timer{context};
  std::atomic<bool> ringing{false};
};

Alarm::Alarm() : state_(std::make_unique<State>()) {}
Alarm::~Alarm() = default;

void Alarm::sleep_until(std::chrono::steady_clock::time_point deadline) {
  state_->timer.expires_at(deadline);
  state_->timer.async_wait([](std::error_code) {});
  state_->context.restart();
  state_->context.run();
}

void Alarm::ring() {
  if (state_->ringing.exchange(true)) return;
  asio::post(state_->context, [state = state_.get()] {
    state->ringing = false;
    state->timer.cancel();
  });
}

}  // namespace cindertide
