// The commands that a game's script adds.
#pragma once

#include <optional>
#include <span>

#include "server/play/commands/commands.h"
#include "server/world/game/game_script.h"

namespace cindertide {

// Whether a script may not add a command of this name, which is in lower case. It may take the
// place of any other built-in one.
bool is_reserved_command(std::string_view name);
// In any letter case.
std::optional<OwnCommand> find_own_command(Game& game, std::string_view name);
// `words` follow the command's name.
Result<Json> run_own_command(Game& game, const OwnCommand& command, std::span<const Word> words);
// As find_command, but a failure may suggest one of the script's too.
Result<const CommandSpec*> find_command(Game& game, std::string_view name);

}  // namespace cindertide
