// What the land is like at one x and y. A height counts blocks, so the top one is at z = height
// - 1.
#pragma once

#include "sim/generator/draft.h"
#include "sim/generator/noise.h"

namespace cindertide::terrain {

// The deepest sea lies wholly in one layer of chunks, since each wet chunk costs 40 kB.
inline constexpr int kSeaBed = 32;
inline constexpr int kSeaLevel = 40;
inline constexpr int kTreeLine = 74;
inline constexpr int kSnowLine = 84;

struct Site {
  double height = 0;
  // The height of the water's surface. The site is dry if that is not above the ground.
  int water_level = 0;
  Block water = Block::kWater;
  // kOpen leaves it to the height and the slope.
  Block cover = Block::kOpen;
  // The chance that a tree grows where one could.
  double woods = 0;
  // 0 in the valley at the middle of the map, and 1 far from it.
  double wildness = 1;

  int ground() const { return floor_to_int(height); }
  bool wet() const { return water_level > ground(); }
};

}  // namespace cindertide::terrain
