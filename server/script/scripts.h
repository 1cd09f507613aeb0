// A game's own rules, in Lua. docs/scripting.md is the reference.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "server/config/settings.h"
#include "server/game/rules.h"

namespace cindertide {

class Game;

// Loads script.path, and is the game's rules for as long as the result lives, which must be longer
// than any player. Null if there is no path. Fails if the script does not load.
// What a script wrote reaches the log only escaped.
Result<std::unique_ptr<Rules>> start_script(Game& game, const ScriptSettings& settings,
                                            std::function<void(LogLevel, const std::string&)> log);

}  // namespace cindertide
