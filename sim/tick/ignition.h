// What an Ignite command lights, or why it cannot. Internal to sim/tick.
#pragma once

#include "sim/tick/contact.h"
#include "sim/tick/elements.h"

namespace cindertide {

struct Ignition {
  BlockPos pos;
  // The cell explodes instead of catching fire.
  bool explodes = false;
};

// `world` holds the command's column. If that is not loaded, `world` is a temporary one with a copy
// of it, and not elements.world.
Result<Ignition> find_ignition(const World& world, const Elements& elements,
                               const FluidRoles& roles, const command::Ignite& ignite);

}  // namespace cindertide
