// A world with bodies but no other rules: fluid and flames stay where they are put.
#pragma once

#include <set>
#include <string_view>

#include "sim/motion/surroundings.h"
#include "sim/physics/physics.h"
#include "tests/support/catalog.h"

namespace cindertide {

class Playground {
 public:
  static constexpr MapId kMap{0};
  static constexpr MapId kOtherMap{7};

  // Loads a square of columns at the corner of the first map, and one column of the other.
  explicit Playground(int columns = 2, PhysicsSettings settings = {},
                      const Catalog& catalog = shipped_catalog())
      : world(catalog, {{.id = kMap}, {.id = kOtherMap, .size = 32, .height = 32}}),
        physics(world, settings, is_burning()) {
    for (int i = 0; i < columns * columns; ++i) load(i % columns, i / columns);
    world.insert(air_column({kOtherMap, 0, 0}, 1));
  }

  IsBurning is_burning() const {
    return [this](MapId map, BlockPos pos) { return map == kMap && flames.contains(pos); };
  }

  void load(int x, int y) {
    world.insert(air_column({kMap, x, y}, world.find_map(kMap)->height_chunks()));
    physics.terrain_changed(kMap, world.find_map(kMap)->box_of({kMap, x, y}));
  }
  void unload(int x, int y) {
    world.remove({kMap, x, y});
    physics.terrain_changed(kMap, world.find_map(kMap)->box_of({kMap, x, y}));
  }

  // With a material, or with that amount of a fluid.
  void fill(const Box& box, std::string_view name, int amount = kFullAmount) {
    const Substance substance = world.catalog().find_substance(name).value();
    if (world.catalog()[substance.block].solid) physics.before_building(kMap, box);
    world.fill(kMap, box, substance.block);
    for_each_cell(box, [&](BlockPos pos) {
      Chunk* chunk = world.find_chunk(chunk_of(kMap, pos));
      if (chunk == nullptr) return;
      const int index = local_of(pos).index();
      for (FluidLayer& layer : chunk->fluids) layer.cells.edit().set(index, 0);
      if (substance.fluid) chunk->edit_fluid(*substance.fluid).set(index, amount);
    });
    physics.terrain_changed(kMap, box);
  }
  // A hollow box of stone, one block thick, around `inside`.
  void room(const Box& inside) {
    fill(inside.grown(1), "stone");
    fill(inside, "air");
  }
  void slope(BlockPos pos, Slope slope) {
    world.set_slope(kMap, pos, slope);
    physics.terrain_changed(kMap, Box::of(pos));
  }
  void ignite(BlockPos pos) {
    flames.insert(pos);
    physics.flames_lit(kMap, Box::of(pos));
  }

  EntityId spawn(std::string_view kind, Vec3 position) {
    return *physics.spawn(world.catalog().find_entity_kind(kind).value(), kMap, position);
  }
  Body at(EntityId id) const { return physics.find(id).value(); }

  void tick(int count = 1) {
    for (int i = 0; i < count; ++i) physics.step();
  }
  // Whether all came to rest in time.
  bool settle(int max_ticks = 1200) {
    for (int i = 0; i < max_ticks && !physics.at_rest(); ++i) physics.step();
    return physics.at_rest() && physics.awake_count() == 0;
  }

  World world;
  std::set<BlockPos> flames;
  Physics physics;
};

}  // namespace cindertide
