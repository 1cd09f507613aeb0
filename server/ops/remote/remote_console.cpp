#include "server/ops/remote/remote_console.h"

#include "server/base/text.h"
#include "server/play/commands/own_files.h"

namespace cindertide {

RemoteConsole::RemoteConsole(Game& game, ConsoleOptions options, const AdminSettings& admin,
                             CommandQueue& queue, Log log)
    : game_(game), options_(std::move(options)), queue_(queue), log_(std::move(log)) {
  options_.folder = admin.folder;
  options_.confined = true;
  options_.before_command = refuse_own_files(admin);
}

bool RemoteConsole::run_next() {
  const std::shared_ptr<RemoteCommand> command = queue_.take();
  if (!command) return false;
  log_(command->sender + ": " + printable(command->line));
  options_.style = command->style;
  options_.author = {"remote", command->sender};
  if (!submit_command(game_, options_, command->line,
                      [command](const Reply& reply) { command->answer(reply); })) {
    command->answer(failure_reply({"the line holds no command"}, command->style));
  }
  return true;
}

void RemoteConsole::stop() {
  while (const std::shared_ptr<RemoteCommand> command = queue_.take()) {
    command->answer(
        failure_reply({"the server is stopping, and did not run the command"}, command->style));
  }
}

}  // namespace cindertide
