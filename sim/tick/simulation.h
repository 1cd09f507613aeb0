// A whole world and its rules: commands in, ticks forward, changes out.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "sim/core/result.h"
#include "sim/core/thread_pool.h"
#include "sim/fluid/fluid_settings.h"
#include "sim/tick/changes.h"
#include "sim/tick/column_archive.h"
#include "sim/tick/command.h"
#include "sim/tick/protection.h"
#include "sim/tick/snapshot.h"

namespace cindertide {

// Raise it with any change after which the same commands can give another hash. A store then knows
// that an older journal's hashes no longer hold.
inline constexpr std::uint32_t kRulesVersion = 2;

struct SimulationSettings {
  FluidSettings fluid;
  PhysicsSettings physics;
  std::size_t max_explosions_per_tick = 8;
  // A command that would load more is refused.
  std::size_t max_loaded_columns = 131072;
};

struct CellCount {
  std::int64_t cells = 0;
  // The sum of amounts, for a fluid or a source.
  std::int64_t volume = 0;
};

// The parts of a step, in order.
enum class Phase : std::uint8_t { kFluid, kReactions, kFire, kPhysics };

class Simulation {
 public:
  // Each map must have passed check_generator. With no archive, changed columns stay in memory.
  Simulation(Catalog catalog, std::vector<MapSpec> maps, const SimulationSettings& settings,
             ThreadPool& pool, ColumnArchive* archive = nullptr);
  ~Simulation();
  Simulation(const Simulation&) = delete;
  Simulation& operator=(const Simulation&) = delete;

  // Takes effect at once, loading the columns that it touches. A failure changes nothing.
  Result<Outcome> apply(const Command& command, Pin pin = Pin::kNo);
  // Loads one column, as command::Load would, from generate_column's result made ahead of time.
  // That is ignored if the column is loaded, or was kept when it was unloaded.
  Status load_generated(Column column);
  // `ended` is told as each phase ends, so that a caller can time them.
  void step(const std::function<void(Phase)>& ended = {});
  // Seals what has happened since the last call, which may be between two commands.
  Changes take_changes();

  SimulationSnapshot save() const;
  // Only before any command or step. The world then goes on as if never stopped. After a failure
  // it is of no use.
  Status restore(const SimulationSnapshot& snapshot);
  // After restoring under other rules, or with cells that are not those saved: books the fluid
  // that came or went, and wakes everything.
  void reconcile();

  // How many steps it has taken.
  Tick tick() const;
  const World& world() const;
  const FireField& fires() const;
  const Physics& physics() const;
  const Protection& protection() const;

  bool is_pinned(ColumnAddress column) const;
  // Unloaded, and in the archive because it differs from what the generator makes.
  bool is_kept(ColumnAddress column) const;
  // Whether no fluid, fire or body in a loaded column is active.
  bool at_rest() const;
  std::size_t awake_chunks() const;
  FluidQueueStats queue_stats() const;
  // One for each fluid of the catalog. `present` is counted from the cells.
  std::vector<FluidBalance> ledger() const;
  // The same with no cell counted: `present` is what the other three leave.
  std::vector<FluidBalance> books() const;
  // Of all maps' terrain, fluid in cells and in the queue, fires, primed explosions, regions,
  // bodies and chases. It leaves out the tick, so that a world at rest keeps one hash, and the
  // bookkeeping that loading a column changes: pins, the ledger, sealed faces and the lists of
  // chunks to look at next. Its cost follows what changed since the last call.
  std::uint64_t hash() const;

  // Fails if the map is unknown, or the box is off it or over the limits of command.h.
  Status check_box(MapId map, const Box& box) const;
  // In loaded chunks. Air counts only where it holds no fluid.
  Result<CellCount> count(MapId map, const Box& box, Substance substance) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace cindertide
