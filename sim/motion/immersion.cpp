#include "sim/motion/immersion.h"

#include <algorithm>
#include <cstdlib>

namespace cindertide {
namespace {

// Fluid at rest still differs by a unit or so from cell to cell, and that must move nothing.
constexpr int kStillDifference = 3;
constexpr double kCurrentPerUnit = 0.125;
constexpr double kMaxCurrent = 3;

double overlap(double low, double high, double cell_low, double cell_high) {
  return std::max(0.0, std::min(high, cell_high) - std::max(low, cell_low));
}

double current_along(const Catalog& catalog, const Surroundings& around, BlockPos pos,
                     BlockPos axis) {
  const NearCell own = around.at(pos);
  const auto level = [&](BlockPos beside) -> int {
    const NearCell cell = around.at(beside);
    if (cell.solid || cell.unloaded) return own.amount;
    if (!holds_liquid(catalog, cell)) return 0;
    return cell.fluid == own.fluid ? cell.amount : own.amount;
  };
  const int drop = level(pos - axis) - level(pos + axis);
  if (std::abs(drop) <= kStillDifference) return 0;
  return std::clamp(drop * kCurrentPerUnit, -kMaxCurrent, kMaxCurrent);
}

}  // namespace

double share_in_cell(Shape shape, const Vec3& feet, BlockPos pos, double depth) {
  const double half = shape.half_width;
  const double volume = 4 * half * half * shape.height;
  return overlap(feet.x - half, feet.x + half, pos.x, pos.x + 1) *
         overlap(feet.y - half, feet.y + half, pos.y, pos.y + 1) *
         overlap(feet.z, feet.z + shape.height, pos.z, pos.z + depth) / volume;
}

bool is_kept_dry(const Catalog& catalog, const Surroundings& around, Shape shape,
                 const Vec3& feet) {
  if (!around.is_shielded(feet_cell(feet))) return false;
  bool dry = true;
  around.for_each(cells_of(shape, feet), [&](BlockPos pos, NearCell cell) {
    dry = dry && !(holds_liquid(catalog, cell) && around.is_shielded(pos));
  });
  return dry;
}

Immersion immersion_of(const Catalog& catalog, const Surroundings& around, Shape shape, Vec3 feet) {
  Immersion sum;
  around.for_each(cells_of(shape, feet), [&](BlockPos pos, NearCell cell) {
    if (!holds_liquid(catalog, cell)) return;
    const double share = share_in_cell(shape, feet, pos, cell.amount / double{kFullAmount});
    sum.share += share;
    sum.density += share * catalog.fluids[cell.fluid].density;
    sum.drag += share * catalog.fluids[cell.fluid].drag;
  });
  return sum;
}

Vec3 current_at(const Catalog& catalog, const Surroundings& around, Shape shape, Vec3 feet) {
  const Box cells = cells_of(shape, feet);
  for (BlockPos pos{floor_to_int(feet.x), floor_to_int(feet.y), cells.high.z}; pos.z >= cells.low.z;
       --pos.z) {
    if (!holds_liquid(catalog, around.at(pos))) continue;
    return {current_along(catalog, around, pos, {1, 0, 0}),
            current_along(catalog, around, pos, {0, 1, 0}), 0};
  }
  return {};
}

}  // namespace cindertide
