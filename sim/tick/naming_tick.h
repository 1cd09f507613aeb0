// Adds the tick to the message of a broken invariant. A bug is reproduced by replaying to its tick,
// which the code that finds it rarely knows.
#pragma once

#include <string>

#include "sim/core/invariant.h"
#include "sim/tick/simulation.h"

namespace cindertide {

template <typename Work>
auto naming_tick(const Simulation& simulation, Work work) {
  const Tick tick = simulation.tick();
  try {
    return work();
  } catch (const BrokenInvariant& broken) {
    throw BrokenInvariant(std::string(broken.what()) + ", at tick " + std::to_string(raw(tick)));
  }
}

}  // namespace cindertide
