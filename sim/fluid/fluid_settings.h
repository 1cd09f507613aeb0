// How the fluid simulation is set up, and what it reports.
#pragma once

#include <cstddef>
#include <cstdint>

namespace cindertide {

// Caps on the updates, one a cell, that cross chunk borders.
struct FluidBudget {
  std::size_t max_updates_per_tick = 1024;
  std::size_t max_updates_per_chunk_per_tick = 64;
};

struct FluidSettings {
  FluidBudget budget;
  bool levelling = true;
  // False selects the scalar twin, which gives the same cells.
  bool simd = true;
};

// The state of the queue, counted in updates.
struct FluidQueueStats {
  std::size_t pending = 0;
  std::size_t buffered = 0;
  // The most applied in one tick, and to one chunk in one tick.
  std::size_t applied_peak = 0;
  std::size_t applied_chunk_peak = 0;
};

// The account of one fluid: present + queued = added - removed.
struct FluidBalance {
  // In cells, loaded or not.
  std::int64_t present = 0;
  std::int64_t queued = 0;
  std::int64_t added = 0;
  std::int64_t removed = 0;

  friend bool operator==(const FluidBalance&, const FluidBalance&) = default;
};

}  // namespace cindertide
