// Refusals of bad input to Physics, each naming its cause.
#pragma once

#include "sim/core/result.h"
#include "sim/physics/snapshot.h"
#include "sim/world/world.h"

namespace cindertide {

// Along each axis, in blocks a second.
inline constexpr int kMaxPush = 10000;

Status check_kind(const Catalog& catalog, EntityKindId kind);
// Feet may be anywhere in the map, or on its top.
Status check_place(const World& world, MapId map, Vec3 position);
Status check_push(Vec3 velocity);
// Checks that the snapshot is safe to restore, wherever it was read from.
Status check_snapshot(const World& world, const PhysicsSnapshot& snapshot);

}  // namespace cindertide
