#include "sim/generator/draft.h"

#include <algorithm>
#include <cstring>
#include <span>

namespace cindertide::terrain {
namespace {

using Substances = std::array<Substance, kBlockNames.size()>;

void write_chunk(std::span<const Block, kChunkCells> cells, const Substances& substances,
                 const Catalog& catalog, Chunk& chunk) {
  const bool uniform = std::memcmp(cells.data(), cells.data() + 1, kChunkCells - 1) == 0;
  if (uniform && cells[0] < Block::kWater) {
    chunk.blocks.fill({}, substances[raw(cells[0])].block, catalog);
    return;
  }
  std::vector<MaterialId> materials(kChunkCells);
  for (int index = 0; index < kChunkCells; ++index) {
    const Substance& substance = substances[raw(cells[index])];
    materials[index] = substance.block;
    if (substance.fluid) chunk.edit_fluid(*substance.fluid).set(index, kFullAmount);
  }
  chunk.blocks = BlockLayer::from_cells(std::span(materials).first<kChunkCells>(), catalog);
}

}  // namespace

Draft::Draft(const MapSpec& map, ColumnAddress address)
    : address_(address),
      height_chunks_(map.height_chunks()),
      cells_(std::size_t{kChunkRows} * kDraftHeight, Block::kOpen) {
  const BlockPos low = map.box_of(address).low - BlockPos{map.size / 2, map.size / 2, 0};
  box_ = {low, low + BlockPos{kChunkLast, kChunkLast, kDraftHeight - 1}};
}

void Draft::fill(const Box& part, Block block) {
  edit(part, [block](BlockPos, Block& cell) { cell = block; });
}

Column Draft::finish(const Catalog& catalog) const {
  Substances substances;
  std::ranges::transform(kBlockNames, substances.begin(),
                         [&](std::string_view name) { return *catalog.find_substance(name); });
  Column column = air_column(address_, height_chunks_);
  for (int z = 0; z < kDraftHeight / kChunkEdge; ++z) {
    write_chunk(std::span(cells_).subspan(z * kChunkCells).first<kChunkCells>(), substances,
                catalog, column.chunks[z]);
  }
  column.restless = std::memchr(cells_.data(), raw(Block::kSpring), cells_.size()) != nullptr;
  return column;
}

}  // namespace cindertide::terrain
