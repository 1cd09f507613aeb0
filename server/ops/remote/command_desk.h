// Where remote commands wait for the world's thread, and their replies for the network's.
#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "server/play/commands/console.h"

namespace cindertide {

class Errand {
 public:
  Errand(std::string command_line, ReplyStyle reply_style, std::string who,
         std::function<void()> on_answer)
      : line(std::move(command_line)),
        style(reply_style),
        sender(std::move(who)),
        on_answer_(std::move(on_answer)) {}

  void answer(Reply reply);
  // Nothing until it has been answered.
  std::optional<Reply> take_reply();

  const std::string line;
  const ReplyStyle style;
  // For the log.
  const std::string sender;

 private:
  std::function<void()> on_answer_;
  std::mutex mutex_;
  std::optional<Reply> reply_;
};

// A connection has one errand at a time, so the limits on connections bound the queue.
class CommandDesk {
 public:
  // Both are called on the thread that submits.
  CommandDesk(std::function<bool()> is_ready, std::function<void()> on_errand)
      : is_ready_(std::move(is_ready)), on_errand_(std::move(on_errand)) {}

  // Fails while the server is not ready.
  Status submit(std::shared_ptr<Errand> errand);
  // The oldest, or null.
  std::shared_ptr<Errand> take();

 private:
  std::function<bool()> is_ready_;
  std::function<void()> on_errand_;
  std::mutex mutex_;
  std::deque<std::shared_ptr<Errand>> waiting_;
};

}  // namespace cindertide
