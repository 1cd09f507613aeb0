#include "server/ops/remote/command_desk.h"

namespace cindertide {

void Errand::answer(Reply reply) {
  const std::scoped_lock lock(mutex_);
  reply_ = std::move(reply);
  on_answer_();
}

std::optional<Reply> Errand::take_reply() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(reply_, std::nullopt);
}

Status CommandDesk::submit(std::shared_ptr<Errand> errand) {
  const std::scoped_lock lock(mutex_);
  if (!is_ready_()) return Error{"the server is not ready, and did not run the command"};
  waiting_.push_back(std::move(errand));
  on_errand_();
  return Ok{};
}

std::shared_ptr<Errand> CommandDesk::take() {
  const std::scoped_lock lock(mutex_);
  if (waiting_.empty()) return nullptr;
  std::shared_ptr<Errand> errand = std::move(waiting_.front());
  waiting_.pop_front();
  return errand;
}

}  // namespace cindertide
