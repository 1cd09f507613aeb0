// Freeing a body that overlaps blocks. It reads regions, so only the server does it.
#pragma once

#include <cstdint>
#include <optional>

#include "sim/motion/body.h"
#include "sim/physics/environment.h"

namespace cindertide {

// The base of the lowest block over the body's head, or kOpenSky. Unloaded land counts as solid.
std::int32_t ceiling_over(const World& world, MapId map, Shape shape, const Vec3& feet);

bool is_buried(const World& world, MapId map, Shape shape, const Vec3& feet);

// The lowest free place at or above `feet` that is under `ceiling`, unless the way there touches a
// region that the body is not in.
std::optional<Vec3> room_above(const Environment& environment, MapId map, const EntityKind& kind,
                               const Vec3& feet, std::int32_t ceiling);

// `feet`, if a body there overlaps no block. Else a free place beside or on the blocks that it
// overlaps, or the first room above that is under `ceiling`. The way there touches no region that
// the body is not in. With a `ceiling` of 0, it reads only the cells in the body's reach.
std::optional<Vec3> free_place(const Environment& environment, MapId map, const EntityKind& kind,
                               const Vec3& feet, std::int32_t ceiling);

}  // namespace cindertide
