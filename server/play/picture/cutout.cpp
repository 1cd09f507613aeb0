#include "server/play/picture/cutout.h"

#include <algorithm>
#include <tuple>

namespace cindertide {
namespace {

constexpr int kBaseThickness = 3;

LocalBox part_of(const Box& box, ChunkAddress chunk) {
  const Box part = box.clipped(Box::of(chunk));
  return {local_of(part.low), local_of(part.high)};
}

}  // namespace

Cutout::Cutout(const World& world, MapId map, const Box& box)
    : box_(box), first_(chunk_of(map, box.low)) {
  const ChunkAddress last = chunk_of(map, box.high);
  count_ = {last.x - first_.x + 1, last.y - first_.y + 1, last.z - first_.z + 1};
  for_each_chunk(map, box, [&](ChunkAddress address, LocalBox) {
    grid_.push_back(world.find_chunk(address));
    if (grid_.back() != nullptr) ordered_.push_back(grid_.back());
  });
  std::ranges::sort(ordered_, {}, [](const Chunk* chunk) {
    return std::tuple(chunk->address.z, -chunk->address.y, -chunk->address.x);
  });
}

std::uint32_t Cutout::solid_row(BlockPos start) const {
  const Chunk* chunk = chunk_at({std::max(start.x, box_.low.x), start.y, start.z});
  return chunk == nullptr ? 0 : chunk->blocks.solid()[local_of(start).row()];
}

CellBits Cutout::inside(const Chunk& chunk, const CellBits& cells) const {
  const LocalBox part = part_of(box_, chunk.address);
  CellBits kept{};
  part.for_each_row([&](int row) { kept[row] = cells[row] & part.row_bits(); });
  return kept;
}

CellBits Cutout::exposed(const Chunk& chunk) const {
  CellBits cells = inside(chunk, chunk.blocks.solid());
  for (int row = 0; row < kChunkRows; ++row) {
    if (cells[row] == 0) continue;
    const BlockPos start = chunk.address.block(row * kChunkEdge);
    const std::uint32_t before =
        (cells[row] << 1U) | static_cast<std::uint32_t>(solid(start - BlockPos{1, 0, 0}));
    cells[row] &=
        ~(before & solid_row(start - BlockPos{0, 1, 0}) & solid_row(start + BlockPos{0, 0, 1}));
  }
  return cells;
}

std::optional<Box> Cutout::occupied() const {
  int lowest = box_.high.z + 1;
  int lowest_surface = lowest;
  int highest = -1;
  for (const Chunk* chunk : ordered_) {
    const LocalBox part = part_of(box_, chunk->address);
    part.for_each_row([&](int row) {
      const std::uint32_t blocks = chunk->blocks.solid()[row] & part.row_bits();
      std::uint32_t wet = 0;
      for (const FluidLayer& layer : chunk->fluids) wet |= layer.cells->wet[row] & part.row_bits();
      if ((blocks | wet) == 0) return;
      const BlockPos start = chunk->address.block(row * kChunkEdge);
      lowest = std::min(lowest, start.z);
      highest = std::max(highest, start.z);
      if (start.z < lowest_surface &&
          (wet | (blocks & ~solid_row(start + BlockPos{0, 0, 1}))) != 0) {
        lowest_surface = start.z;
      }
    });
  }
  if (highest < 0) return std::nullopt;
  return Box{{box_.low.x, box_.low.y, std::max(lowest, lowest_surface - kBaseThickness)},
             {box_.high.x, box_.high.y, highest}};
}

}  // namespace cindertide
