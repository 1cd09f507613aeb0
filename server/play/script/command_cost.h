// What a command costs a script, and whether it pins the land that it writes to.
#pragma once

#include <cstdint>

#include "server/play/commands/commands.h"
#include "server/world/game/game.h"

namespace cindertide::script {

// In instructions.
inline constexpr std::int64_t kCommandCost = 300;
inline constexpr std::int64_t kColumnLoadCost = 20'000;

// Besides kCommandCost. It is paid before the work, so that a command that is too large is never
// begun.
std::int64_t cost_of(Game& game, const CommandSpec& command, const Arguments& arguments);
// A script writes wherever players go. If it pinned the land that they keep loaded, none of that
// would ever unload.
bool needs_pin(const Simulation& simulation, const CommandSpec& command,
               const Arguments& arguments);

}  // namespace cindertide::script
