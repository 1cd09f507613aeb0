#include "server/play/commands/own_commands.h"

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "server/base/text.h"
#include "server/world/game/game.h"

namespace cindertide {

// Operators need these to see what goes on, and to stay in control. Add no name: a script may have
// taken it already.
bool is_reserved_command(std::string_view name) {
  static constexpr auto kReserved = std::to_array<std::string_view>(
      {"tick",     "settle",  "entity",    "regions", "history",  "players",  "say",
       "kick",     "ban",     "unban",     "bans",    "allow",    "disallow", "allowed",
       "op",       "deop",    "operators", "backup",  "save-all", "save-off", "save-on",
       "transfer", "recall",  "shutdown",  "cell",    "count",    "floor",    "picture",
       "watch",    "watcher", "unwatch",   "status",  "reload",   "help"});
  return std::ranges::count(kReserved, name) > 0;
}

std::optional<OwnCommand> find_own_command(Game& game, std::string_view name) {
  if (game.script() == nullptr) return std::nullopt;
  for (const OwnCommand& command : game.script()->commands()) {
    if (equal_ignoring_case(name, command.name)) return command;
  }
  return std::nullopt;
}

Result<Json> run_own_command(Game& game, const OwnCommand& command, std::span<const Word> words) {
  OwnArguments arguments;
  for (const Word& word : words) arguments.emplace_back(lower_case(word.key), word.text);
  const Result<std::string> reply = game.script()->run_command(command.name, arguments);
  if (!reply) return Error{command.name + ": " + reply.error().message};
  return Json::parse(*reply);
}

Result<const CommandSpec*> find_command(Game& game, std::string_view name) {
  Result<const CommandSpec*> found = find_command(name);
  if (found || game.script() == nullptr) return found;
  const std::string hint = suggestion(name, names_of(game.script()->commands()));
  if (!hint.ends_with('?')) return found;
  return Error{"unknown command " + in_quotes(name) + hint};
}

Result<Json> handler::reload(const Call& call) {
  if (call.game.script() == nullptr) return Error{"there is no script: set script.path"};
  if (const Status loaded = call.game.script()->reload(); !loaded) return loaded.error();
  return Json{{"ok", true}};
}

}  // namespace cindertide
