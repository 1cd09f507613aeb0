// What an Ignite command lights, or why it cannot. Internal to sim/tick.
#pragma once

#include "sim/tick/contact.h"
#include "sim/tick/elements.h"

namespace cindertide {

struct Ignition {
  BlockPos pos;
  // It goes off instead of catching fire.
  bool explodes = false;
};

// `world` holds the command's column, and may be a stand-in for that of `elements`.
Result<Ignition> find_ignition(const World& world, const Elements& elements,
                               const FluidRoles& roles, const command::Ignite& ignite);

}  // namespace cindertide
