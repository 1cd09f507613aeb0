#include "server/ops/remote/command_queue.h"

namespace cindertide {

void RemoteCommand::answer(Reply reply) {
  const std::scoped_lock lock(mutex_);
  reply_ = std::move(reply);
  on_answer_();
}

std::optional<Reply> RemoteCommand::take_reply() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(reply_, std::nullopt);
}

Status CommandQueue::submit(std::shared_ptr<RemoteCommand> command) {
  const std::scoped_lock lock(mutex_);
  if (!is_ready_()) return Error{"the server is not ready, and did not run the command"};
  waiting_.push_back(std::move(command));
  on_command_();
  return Ok{};
}

std::shared_ptr<RemoteCommand> CommandQueue::take() {
  const std::scoped_lock lock(mutex_);
  if (waiting_.empty()) return nullptr;
  std::shared_ptr<RemoteCommand> command = std::move(waiting_.front());
  waiting_.pop_front();
  return command;
}

}  // namespace cindertide
