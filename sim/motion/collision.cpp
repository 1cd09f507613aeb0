#include "sim/motion/collision.h"

#include <algorithm>

namespace cindertide {
namespace {

void raise_to(std::optional<double>& highest, double height) {
  if (!highest || height > *highest) highest = height;
}

double top_of(const Surroundings& around, BlockPos pos, NearCell cell, const Vec3& feet) {
  return cell.sloped ? top_height(pos, around.slope_at(pos), feet.x, feet.y) : pos.z + 1;
}

// Calls visit(top) for each solid block that is in the box, or could slope up into it.
template <typename Visit>
void for_each_top(const Surroundings& around, Box box, const Vec3& feet, Visit visit) {
  if (!around.slopes.empty()) box.low.z -= kSlopeRise;
  around.for_each(box, [&](BlockPos pos, NearCell cell) {
    if (cell.solid) visit(top_of(around, pos, cell, feet));
  });
}

}  // namespace

double top_height(BlockPos block, Slope slope, double x, double y) {
  const double at_nearest_point =
      plane_height(block, slope, std::clamp<double>(x, block.x, block.x + 1),
                   std::clamp<double>(y, block.y, block.y + 1));
  return std::max<double>(block.z, std::min(plane_height(block, slope, x, y), at_nearest_point));
}

std::optional<double> support_of(const Surroundings& around, Shape shape, const Vec3& feet) {
  const Box box = underfoot(shape, feet);
  std::optional<double> floor;
  for_each_cell({box.low, {box.high.x, box.high.y, box.low.z}}, [&](BlockPos base) {
    std::optional<BlockPos> highest;
    for_each_exposed_top(around, {base, {base.x, base.y, box.high.z}},
                         [&](BlockPos pos) { highest = pos; });
    if (highest) raise_to(floor, top_of(around, *highest, around.at(*highest), feet));
  });
  return floor && is_supported(feet.z, *floor) ? floor : std::nullopt;
}

std::optional<double> obstruction(const Surroundings& around, Shape shape, const Vec3& feet) {
  std::optional<double> highest;
  for_each_top(around, cells_of(shape, feet), feet, [&](double top) {
    if (top > feet.z + kSkin) raise_to(highest, top);
  });
  return highest;
}

std::optional<double> floor_within(const Surroundings& around, Shape shape, const Vec3& feet,
                                   double depth) {
  Box box = cells_of(shape, feet);
  box.high.z = box.low.z;
  box.low.z = floor_to_int(feet.z - depth) - 1;
  std::optional<double> highest;
  for_each_top(around, box, feet, [&](double top) {
    if (top <= feet.z + kSkin && top >= feet.z - depth) raise_to(highest, top);
  });
  return highest;
}

std::optional<double> ceiling_within(const Surroundings& around, Shape shape, const Vec3& feet,
                                     double rise) {
  Box box = cells_of(shape, feet);
  box.low.z = box.high.z + 1;
  box.high.z = floor_to_int(feet.z + shape.height + rise);
  std::optional<double> lowest;
  around.for_each(box, [&](BlockPos pos, NearCell cell) {
    if (!lowest && cell.solid) lowest = pos.z;
  });
  return lowest;
}

bool overlaps_unloaded(const Surroundings& around, Shape shape, const Vec3& feet) {
  bool found = false;
  around.for_each(cells_of(shape, feet), [&](BlockPos, NearCell cell) { found |= cell.unloaded; });
  return found;
}

}  // namespace cindertide
