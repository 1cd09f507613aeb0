#include "server/ops/remote/remote_console.h"

#include "server/base/text.h"
#include "server/play/commands/own_files.h"

namespace cindertide {

RemoteConsole::RemoteConsole(Game& game, ConsoleOptions options, const AdminSettings& admin,
                             CommandDesk& desk, Log log)
    : game_(game), options_(std::move(options)), desk_(desk), log_(std::move(log)) {
  options_.folder = admin.folder;
  options_.confined = true;
  options_.vet = refuse_own_files(admin);
}

bool RemoteConsole::run_next() {
  const std::shared_ptr<Errand> errand = desk_.take();
  if (!errand) return false;
  log_(errand->sender + ": " + printable(errand->line));
  options_.style = errand->style;
  options_.author = {"remote", errand->sender};
  if (!submit_command(game_, options_, errand->line,
                      [errand](const Reply& reply) { errand->answer(reply); })) {
    errand->answer(failure_reply({"the line holds no command"}, errand->style));
  }
  return true;
}

void RemoteConsole::stop() {
  while (const std::shared_ptr<Errand> errand = desk_.take()) {
    errand->answer(
        failure_reply({"the server is stopping, and did not run the command"}, errand->style));
  }
}

}  // namespace cindertide
