// The three simulations on one world, and the writes that must reach more than one of them.
// Internal to sim/tick.
#pragma once

#include <array>
#include <set>
#include <vector>

#include "sim/core/extent.h"
#include "sim/fluid/fluid_simulation.h"
#include "sim/tick/census.h"
#include "sim/tick/simulation.h"

namespace cindertide {

class Elements {
 public:
  Elements(Catalog catalog, std::vector<MapSpec> maps, const SimulationSettings& settings,
           ThreadPool& pool);
  Elements(const Elements&) = delete;
  Elements& operator=(const Elements&) = delete;

  World world;
  FluidSimulation fluid;
  FireField fires;
  Physics physics;
  Protection protection;
  ChunkDigests digests;
  Tick tick{};

  void record(Event event) { events_.push_back(std::move(event)); }
  // Tells each simulation what the others have written since the last call.
  void propagate();
  Changes take_changes();
  // These two leave out columns and explosions. Restoring needs the columns loaded.
  SimulationSnapshot save() const;
  Status restore(const SimulationSnapshot& snapshot);
  // Call it when the regions that touch the box have changed.
  void reshield(MapId map, const Box& box);
  // For cells that are not as they were saved, or are under new rules. The first ends flames that
  // would otherwise burn for ever, and the second also treats every cell as just written.
  void put_out_unfuelled(const Chunk& chunk);
  void review(const Chunk& chunk);

  // Has the reactions look at these cells, and those beside them.
  void stir(const ChunkExtent& change) { stirred_.add(change.chunk, change.extent); }
  bool is_stirred() const { return !stirred_.empty(); }
  // Loaded chunks, in address order.
  std::vector<ChunkAddress> take_stirred();

  // A fire with no flames yet, which steps every 30 ticks from now.
  void start_fire(const FireHeader& header, BlockPos origin);
  FireId unused_fire_id(MapId map, BlockPos origin) const;
  // Those whose step falls on this tick, in order of id.
  std::vector<FireId> due_fires() const;
  // Removes the fire if it has no flame.
  void end_if_out(FireId id);
  // Whoever adds flames calls this afterwards.
  void note_flames(MapId map, std::span<const BlockPos> cells);

  // Each of these writes the cells and records the event. With no cells, they do nothing.
  void light(FireId id, Reaction cause, std::vector<BlockPos> cells);
  void light_new_fire(MapId map, Reaction cause, std::vector<BlockPos> cells,
                      const std::optional<FireHeader>& header = {});
  void put_out(MapId map, Reaction cause, std::vector<BlockPos> cells);
  void turn_into(MapId map, Reaction cause, MaterialId block, std::vector<BlockPos> cells);
  // Writes blocks and fluid, and puts out flames. The caller records the event.
  void fill(MapId map, const Box& box, Substance substance);

 private:
  std::vector<Event> events_;
  ExtentLog terrain_written_;
  ExtentLog flames_lit_;
  ExtentLog stirred_;
  ExtentLog fluid_moved_;
  // Set when something other than its own step may have taken a fire's last flame.
  bool flames_put_out_ = false;
  // By start tick, modulo the length of a step.
  std::array<std::set<FireId>, kFireStepTicks> fires_by_phase_;
};

}  // namespace cindertide
