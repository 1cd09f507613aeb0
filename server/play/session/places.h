// Spawns and removes players' bodies, and remembers where each player was last.
#pragma once

#include <string_view>

#include "server/world/game/game.h"

namespace cindertide {

inline constexpr std::size_t kMaxPlaces = 100'000;

// Puts a new body where that identity last was, with the health that it had, or else at map 0's
// spawn point; in either case at the nearest place that does it no harm. The identity must be
// verified, or rest on a secret that the server issued. For an empty one, no place is kept. One who
// comes from another server starts at the spawn point of `landing` instead.
Result<Body> spawn_player(Game& game, std::string_view identity, const MapSpec* landing = nullptr);
// Saves the player's place and removes the body, if it still exists.
void retire_player(Game& game, EntityId body);
// Retires the bodies of those who were playing when the world was last saved.
void retire_stranded_players(Game& game);

}  // namespace cindertide
