// An entity as the rest of the program sees it.
#pragma once

#include <cstdint>
#include <vector>

#include "sim/core/ids.h"
#include "sim/core/vec3.h"

namespace cindertide {

// A ceiling is the base of a block over a body's head. This one stands for none.
inline constexpr std::int32_t kOpenSky = INT32_MAX;

// What a walking body is trying to do. It holds until replaced.
struct Steering {
  // The direction on the map, each from -127 to 127. A longer vector is no faster.
  std::int8_t move_x = 0, move_y = 0;
  // Jump from the ground, or swim up.
  bool jump = false;
  // The body is left out of each step, as a player is while its next input is late.
  bool paused = false;

  friend auto operator<=>(const Steering&, const Steering&) = default;
};

struct Body {
  EntityId id{};
  EntityKindId kind{};
  MapId map{};
  // The centre of its feet.
  Vec3 position;
  Vec3 velocity;
  double health = 0;
  bool supported = false;
  bool asleep = false;

  friend bool operator==(const Body&, const Body&) = default;
};

enum class DamageCause : std::uint8_t { kFall, kFire, kFluid, kBlast };

struct Damage {
  EntityId body{};
  MapId map{};
  Vec3 position;
  DamageCause cause{};
  double amount = 0;
  // The body was then removed, or sent back to its spawn point if its kind respawns.
  bool fatal = false;

  friend bool operator==(const Damage&, const Damage&) = default;
};

// What happened to bodies since the changes were last taken. The lists of ids are in order, with no
// repeats.
struct BodyChanges {
  // Spawned, or different in any field of Body, and still there.
  std::vector<EntityId> changed;
  std::vector<EntityId> removed;
  std::vector<Damage> damage;
};

}  // namespace cindertide
