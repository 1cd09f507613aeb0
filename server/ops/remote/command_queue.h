// Passes remote commands to the tick thread, and their replies back to the network thread.
#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "server/play/commands/console.h"

namespace cindertide {

class RemoteCommand {
 public:
  RemoteCommand(std::string command_line, ReplyStyle reply_style, std::string who,
                std::function<void()> on_answer)
      : line(std::move(command_line)),
        style(reply_style),
        sender(std::move(who)),
        on_answer_(std::move(on_answer)) {}

  void answer(Reply reply);
  // Returns nullopt until the command has been answered.
  std::optional<Reply> take_reply();

  const std::string line;
  const ReplyStyle style;
  // Who sent the command, for the log.
  const std::string sender;

 private:
  std::function<void()> on_answer_;
  std::mutex mutex_;
  std::optional<Reply> reply_;
};

// A connection has one command at a time, so the limits on connections bound the queue.
class CommandQueue {
 public:
  // Both callbacks run on the thread that calls submit().
  CommandQueue(std::function<bool()> is_ready, std::function<void()> on_command)
      : is_ready_(std::move(is_ready)), on_command_(std::move(on_command)) {}

  // Fails while the server is not ready.
  Status submit(std::shared_ptr<RemoteCommand> command);
  // Removes and returns the oldest command, or null.
  std::shared_ptr<RemoteCommand> take();

 private:
  std::function<bool()> is_ready_;
  std::function<void()> on_command_;
  std::mutex mutex_;
  std::deque<std::shared_ptr<RemoteCommand>> waiting_;
};

}  // namespace cindertide
