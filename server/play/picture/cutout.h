// Quick reading of a box of a world. Everything outside it, or not loaded, is air.
#pragma once

#include <optional>
#include <vector>

#include "sim/world/world.h"

namespace cindertide {

class Cutout {
 public:
  // The box must be on the map.
  Cutout(const World& world, MapId map, const Box& box);

  const Box& box() const { return box_; }
  // The loaded chunks. Nothing in one of them can hide anything in a later one.
  const std::vector<const Chunk*>& chunks_far_to_near() const { return ordered_; }

  bool solid(BlockPos pos) const {
    const Chunk* chunk = chunk_at(pos);
    return chunk != nullptr && has_cell(chunk->blocks.solid(), local_of(pos).index());
  }
  FluidCell fluid(BlockPos pos) const {
    const Chunk* chunk = chunk_at(pos);
    return chunk == nullptr ? FluidCell{} : chunk->fluid_at(local_of(pos).index());
  }
  // The solid cells of the chunk that have an open face toward the viewer.
  CellBits exposed(const Chunk& chunk) const;
  // Those of the cells that are in the box.
  CellBits inside(const Chunk& chunk, const CellBits& cells) const;
  // The box, less the sky above everything and the rock below the lowest floor. Nothing if it
  // holds neither block nor fluid.
  std::optional<Box> occupied() const;

 private:
  const Chunk* chunk_at(BlockPos pos) const {
    const BlockPos up = pos - box_.low;
    const BlockPos down = box_.high - pos;
    if ((up.x | up.y | up.z | down.x | down.y | down.z) < 0) return nullptr;
    const ChunkAddress chunk = chunk_of(first_.map, pos);
    return grid_[((((chunk.x - first_.x) * count_.y) + chunk.y - first_.y) * count_.z) + chunk.z -
                 first_.z];
  }
  // The row of 32 cells that starts there.
  std::uint32_t solid_row(BlockPos start) const;

  Box box_;
  ChunkAddress first_;
  BlockPos count_;
  // In address order.
  std::vector<const Chunk*> grid_;
  std::vector<const Chunk*> ordered_;
};

// Calls visit(cell index) so that no cell can hide a later one.
template <typename Visit>
void for_each_far_to_near(const CellBits& cells, Visit visit) {
  for (int z = 0; z < kChunkEdge; ++z) {
    for (int y = kChunkLast; y >= 0; --y) {
      for (std::uint32_t row = cells[LocalPos{0, y, z}.row()]; row != 0;) {
        const int x = kChunkLast - std::countl_zero(row);
        visit(LocalPos{x, y, z}.index());
        row ^= bit(x);
      }
    }
  }
}

}  // namespace cindertide
