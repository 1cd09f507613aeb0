// Moves a lighter fluid out of a heavier one's way. The flow kernel swaps only straight down, so
// without this water would stand as a pillar in oil, and a film of oil or gas would dam a lake.
#pragma once

#include <span>
#include <vector>

#include "sim/fluid/chunk_pools.h"

namespace cindertide {

class Displacement {
 public:
  Displacement(FluidGrid& grid, FluidTypeId kind);

  // Takes the surfaces of one part of a body.
  void survey(ChunkAddress chunk, std::span<const ChunkPools::Surface> surfaces,
              const WaterLevel& level);
  // After the survey: the body's highest cells beside a lighter fluid swap with that fluid's
  // lowest.
  void swap();
  // A lid is a lighter fluid that lies on a low surface of the body, and has room to rise.
  bool has_lids() const { return !lids_.empty(); }
  // After the swap: moves a part's cells in the body's top layer under the lowest lids.
  void lift(ChunkAddress chunk, std::span<const ChunkPools::Surface> surfaces, int top_layer);
  void end_body() { lids_.clear(); }
  // In and beside these chunks, pushes aside each lighter cell that a fuller one leans on.
  void shove(std::span<const ChunkAddress> chunks);

 private:
  bool is_lighter(FluidCell cell) const {
    return cell.amount > 0 && has_bit(lighter_, raw(cell.kind));
  }
  bool has_lighter(ChunkAddress address) const;
  // How many whole cells the lid would fill. Beyond any map if it has no room to rise.
  int head_of(BlockPos lid) const;
  void find_leant_on(const Chunk& chunk, std::vector<BlockPos>& cells) const;
  void shove_cell(BlockPos pos);
  // How much of that fluid the cell could take.
  int room_at(BlockPos pos, FluidTypeId kind) const;
  int adjust(BlockPos pos, FluidTypeId kind, int amount);

  FluidGrid& grid_;
  FluidTypeId kind_;
  // A bit for each lighter fluid that does not rise, and for each at all.
  std::uint32_t lighter_ = 0;
  std::uint32_t yielding_ = 0;
  MapId map_{};
  std::vector<BlockPos> heavy_;
  std::vector<BlockPos> light_;
  std::vector<BlockPos> lids_;
};

}  // namespace cindertide
