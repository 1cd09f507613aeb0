#include <array>
#include <cstdlib>

#include "sim/generator/valley.h"

namespace cindertide::terrain {
namespace {

constexpr Box around(BlockPos place, BlockPos low, BlockPos high) {
  return {place + low, place + high};
}

struct House {
  // From the middle of the village.
  int x = 0, y = 0;
  int half_x = 0, half_y = 0;
  int wall_height = 4;
};

constexpr std::array<House, 7> kHouses{{{-12, -11, 4, 3},
                                        {7, -14, 3, 4},
                                        {16, -3, 4, 3},
                                        {-16, 2, 3, 4},
                                        {-6, 15, 5, 3},
                                        {9, 12, 4, 5, 6},
                                        {18, 8, 2, 2, 11}}};

// The cell's position is from the middle of the floor. The ridge runs the long way.
Block house_block(const House& house, BlockPos cell, Block outside) {
  const int in_x = house.half_x - std::abs(cell.x);
  const int in_y = house.half_y - std::abs(cell.y);
  const int below_roof = house.wall_height + (house.half_x > house.half_y ? in_y : in_x) - cell.z;
  const int inward = std::min(in_x, in_y);
  if (below_roof == 0) return Block::kThatch;
  if (below_roof < 0 || inward < 0) return outside;
  if (cell.z < 0) return inward == 0 ? Block::kStone : Block::kWood;
  if (inward > 0) return Block::kOpen;
  const int along = in_x == 0 ? cell.y : cell.x;
  const bool corner = in_x == in_y;
  const bool door = cell.x == -house.half_x && along == 0 && cell.z < 2;
  const bool window = !corner && std::abs(along) == 2 && cell.z % 3 == 1 && below_roof > 1;
  return door || window ? Block::kOpen : Block::kWood;
}

void build_village(Draft& draft) {
  for (const House& house : kHouses) {
    const BlockPos middle = kVillage + BlockPos{house.x, house.y, 0};
    const Box plot = around(middle, {-house.half_x - 1, -house.half_y - 1, -1},
                            {house.half_x + 1, house.half_y + 1, house.wall_height + 6});
    draft.edit(plot,
               [&](BlockPos pos, Block& cell) { cell = house_block(house, pos - middle, cell); });
  }
  // The well.
  draft.fill(around(kVillage, {-2, -2, -3}, {2, 2, 0}), Block::kStone);
  draft.fill(around(kVillage, {-1, -1, -2}, {1, 1, 0}), Block::kWater);
}

// Of stone, so that the river stays a firebreak.
void build_bridge(Draft& draft) {
  constexpr BlockPos kMiddle{-1, kSpring.y, 47};
  draft.fill(around(kMiddle, {-2, -6, 0}, {2, 7, 0}), Block::kStone);
  for (const int end : {-7, 8}) {
    draft.fill(around(kMiddle, {-2, end, -2}, {2, end, -1}), Block::kStone);
  }
  for (const int side : {-2, 2}) {
    draft.fill(around(kMiddle, {side, -5, 1}, {side, 6, 1}), Block::kStone);
  }
}

// One block thick at the gate, so that a single dig lets water out.
void build_dam(Draft& draft) {
  constexpr int kTop = kReservoirLevel - kDam.z;
  draft.fill(around(kDam, {-1, -13, -1}, {0, 13, kTop}), Block::kStone);
  for (const int y : {-9, -4, 4, 9}) {
    draft.fill(around(kDam, {-2, y, -1}, {0, y, kTop + 1}), Block::kStone);
    draft.fill(around(kDam, {-3, y, -1}, {-3, y, kTop - 4}), Block::kStone);
  }
  draft.fill(around(kDam, {-1, -3, 0}, {-1, 3, kTop - 2}), Block::kOpen);
  draft.fill(around(kDam, {0, -3, 0}, {0, 3, kTop - 2}), Block::kWood);
}

// The gas lies in the dome above the tunnel's roof. A plank walk leads in to a prop that reaches
// it.
void build_gas_cave(Draft& draft) {
  constexpr int kRadius = 12;
  constexpr int kHeight = 8;
  constexpr int kLowestGas = 3;
  draft.edit(around(kGasCave, {-kRadius, -kRadius, 0}, {kRadius, kRadius, kHeight}),
             [](BlockPos pos, Block& cell) {
               const auto [x, y, z] = pos - kGasCave;
               if (z >= kHeight * (1 - squared(distance(x, y) / kRadius))) return;
               cell = z >= kLowestGas ? Block::kGas : Block::kOpen;
             });
  draft.fill(around(kGasCave, {-17, -3, -1}, {-11, 3, 3}), Block::kStone);
  draft.fill(around(kGasCave, {-19, -1, 0}, {-8, 1, 2}), Block::kOpen);
  draft.fill(around(kGasCave, {-15, -1, -1}, {1, 1, -1}), Block::kWood);
  draft.fill(around(kGasCave, {0, 0, 0}, {1, 1, kHeight - 1}), Block::kWood);
}

}  // namespace

void build_landmarks(Draft& draft) {
  build_village(draft);
  build_bridge(draft);
  build_dam(draft);
  build_gas_cave(draft);
  draft.fill(Box::of(kSpring), Block::kSpring);
}

}  // namespace cindertide::terrain
