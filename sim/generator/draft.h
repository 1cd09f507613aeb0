// A column while it is generated: one byte a cell, in the generator's own materials.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "sim/world/chunk.h"
#include "sim/world/map_spec.h"

namespace cindertide::terrain {

// Nothing is generated at or above this.
inline constexpr int kDraftHeight = 128;

// The blocks from kWater on hold fluid.
enum class Block : std::uint8_t {
  kOpen,
  kStone,
  kDirt,
  kGrass,
  kSand,
  kSnow,
  kWood,
  kLeaves,
  kNeedles,
  kThatch,
  kWater,
  kSea,
  kSpring,
  kGas,
};

// What the catalog calls each Block.
inline constexpr std::array<std::string_view, 14> kBlockNames{
    "air",    "stone",   "dirt",   "grass", "sand", "snow",   "wood",
    "leaves", "needles", "thatch", "water", "sea",  "spring", "gas"};

// Positions are relative to the middle of the map, and z is as on the map.
class Draft {
 public:
  Draft(const MapSpec& map, ColumnAddress address);

  const Box& box() const { return box_; }
  // The position must be in the box.
  Block& at(BlockPos pos) {
    return cells_[LocalPos{pos.x - box_.low.x, pos.y - box_.low.y, pos.z}.index()];
  }

  // Calls edit(BlockPos, Block&) for each cell of `part` that is in this column.
  template <typename Edit>
  void edit(const Box& part, Edit edit) {
    const auto [low, high] = part.clipped(box_);
    for (int z = low.z; z <= high.z; ++z) {
      for (int y = low.y; y <= high.y; ++y) {
        for (int x = low.x; x <= high.x; ++x) edit(BlockPos{x, y, z}, at({x, y, z}));
      }
    }
  }
  void fill(const Box& part, Block block);

  // The catalog must have all of kBlockNames.
  Column finish(const Catalog& catalog) const;

 private:
  ColumnAddress address_;
  int height_chunks_;
  Box box_;
  std::vector<Block> cells_;
};

}  // namespace cindertide::terrain
