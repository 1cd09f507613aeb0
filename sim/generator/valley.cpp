#include "sim/generator/valley.h"

#include <array>

namespace cindertide::terrain {
namespace {

constexpr std::uint64_t kValleySeed = 11;
constexpr Noise kHills(kValleySeed, Field::kHills);
constexpr Noise kRidges(kValleySeed, Field::kRidges);
constexpr Noise kShores(kValleySeed, Field::kShores);
constexpr Noise kWoods(kValleySeed, Field::kWoods);

// The river runs toward lower x through pools that start full, each held by a stone lip.
struct Pool {
  int lip_x = 0;
  int level = 0;
};
constexpr std::array<Pool, 5> kPools{{{57, kSpring.z}, {30, 48}, {9, 46}, {-14, 44}, {-33, 42}}};

int river_level(int x) {
  for (const Pool& pool : kPools) {
    if (x >= pool.lip_x) return pool.level;
  }
  return kSeaLevel;
}

// A wave from -1 to 1 that rises through 0 at x = 0.
double meander(double x, double wavelength) {
  const double phase = (x / wavelength) + 0.25;
  return (2 * eased(1 - std::abs((2 * (phase - floor_to_int(phase))) - 1))) - 1;
}

// A plain that climbs from the sea at low x to a scarp, and then to peaks.
double lie_of_the_land(int x, int y) {
  const double inland = x + 50 + (20 * kShores.at(x, y, 60, 2));
  const double plain = kSeaLevel + std::min(inland * 0.3, 2 + (inland * 0.085));
  const double scarp = 11 * ramp(x + (6 * kShores.at(x, y, 20)), 48, 62);
  const double peaks =
      44 * ramp(x + (0.2 * y), 62, 112) * squared(1 - std::abs(kRidges.at(x, y, 64, 3)) * 0.8);
  const double hills = 5 * ramp(inland, 10, 50) * kHills.at(x, y, 40, 2);
  return std::max(1.0 * kSeaBed, plain + scarp + peaks + hills);
}

void level_off(Site& site, int x, int y, BlockPos place, double radius) {
  const double away = distance(x - place.x, y - place.y);
  site.height = blend(place.z + 0.5, site.height, ramp(away, radius, radius + 14));
  if (away < radius + 2) site.woods = 0;
}

// How far a site is from the water's edge: negative in the river.
double from_river(int x, int y) {
  const double middle = kSpring.y + (6 * ramp(x, 54, 36) * meander(x + 2, 58));
  const double plunge_pool = ramp(std::abs(x - 51), 7, 2);
  const double half_width = 2.5 + ramp(x, 56, 50) + (2 * plunge_pool) + (3 * ramp(x, -30, -60));
  return distance(std::max(0, x - kSpring.x), y - middle) - half_width;
}

void shape_banks(Site& site, int x, double ashore) {
  // Taken from upstream, so that the banks also hold what comes over a lip.
  const double bank = river_level(x + 2) + std::min(1 + (0.6 * ashore), 2.0);
  // The cliff of the waterfall curves forward on both sides.
  const double cliff = ramp(x + (0.8 * ashore), kPools[0].lip_x - 4, kPools[0].lip_x + 2);
  const double foot = blend(std::min(river_level(x), kPools[1].level), kPools[0].level, cliff);
  const double slope = foot + 2 + (0.25 * ashore) + (0.04 * squared(ashore));
  site.height = std::min(site.height, slope);
  if (x < kPools.back().lip_x - 6) return;
  const double beyond = std::max(0.0, ashore - 3);
  const double dyke = x > 48 ? foot + 2 - (1.2 * beyond) : bank - (0.35 * beyond);
  site.height = ashore < 2 ? bank : std::max(site.height, dyke);
}

void shape_river(Site& site, int x, int y) {
  const double ashore = from_river(x, y);
  if (ashore > 32) return;
  if (ashore < 4) site.woods = 0;
  if (ashore < 1.7) site.cover = x > 48 ? Block::kStone : Block::kSand;
  const int level = river_level(x);
  if (ashore >= 0) {
    shape_banks(site, x, ashore);
  } else if (river_level(x - 1) != level) {
    site.height = level;
    site.cover = Block::kStone;
  } else {
    site.height = std::min(site.height, level - (ashore < -1.2 ? 2.0 : 1.0));
    if (level > kSeaLevel) site.water_level = level;
  }
}

// Bare rock from the spring up into the peaks, or fire would walk round the head of the river.
void lay_scree(Site& site, int x, int y) {
  if (x < kSpring.x || x > kSpring.x + 28) return;
  const double aside = std::abs(y - kSpring.y - (4 * meander(x - kSpring.x, 30)));
  if (aside < 3) site.cover = Block::kStone;
  if (aside < 7) site.woods = 0;
}

void shape_reservoir(Site& site, int x, int y) {
  const double ashore =
      distance(0.8 * (x - kDam.x - 13), y - kDam.y) - 15 - (4 * kShores.at(x, y, 14));
  const double rim = kReservoirLevel + 1.5;
  site.height = std::max(site.height, rim - (0.7 * std::max(0.0, ashore - 3)));
  site.height = std::min(site.height, rim + (0.06 * squared(ashore)));
  if (ashore < 3) site.woods = 0;
  if (ashore >= 0 || x <= kDam.x) return;
  const double outlet = kDam.z + (0.2 * (x - kDam.x)) + std::max(0, std::abs(y - kDam.y) - 4);
  site.height = std::min(outlet, std::max(kReservoirLevel + (1.1 * ashore), kDam.z + 4.0));
  site.water_level = kReservoirLevel;
  site.cover = Block::kSand;
}

// The dry bed that takes the reservoir to the sea.
void shape_gorge(Site& site, int x, int y) {
  if (x > kDam.x) return;
  const double middle = kDam.y + (6 * ramp(x, kDam.x - 8, kDam.x - 36) * meander(x, 74));
  const double beside = std::max(0.0, std::abs(y - middle) - 5);
  const double floor = std::max(kSeaLevel - 1.0, kDam.z + 0.9 - (0.085 * (kDam.x - x)));
  const double height = floor + (beside * blend(0.6, 1.7, ramp(x, 10, kDam.x)));
  // Its sides are high enough for the whole reservoir at once, and sink into the beach.
  const double outside = std::max(0.0, beside - 11) + std::max(0, -44 - x);
  const double side = floor + (6 * ramp(x, -54, -14)) - (0.3 * outside);
  site.height = std::min(std::max(site.height, side), height);
  if (beside < 1.5) site.cover = Block::kSand;
  if (beside < 8) site.woods = 0;
}

void shape_knoll(Site& site, int x, int y) {
  const double away = distance(x - kGasCave.x, y - kGasCave.y);
  if (away > 22) return;
  site.height = std::max(site.height, kGasCave.z + (10.2 * (1 - squared(away / 17))));
  site.woods = 0;
}

void lay_paths(Site& site, int x, int y) {
  const double from_spawn = distance(x - kSpawn.x, y - kSpawn.y);
  const bool to_village = y > 0 && y < kVillage.y && std::abs(x + 1) <= 1;
  const double cave_path_y = kGasCave.y * ramp(x, 2, 16);
  const bool to_cave = x > 0 && x < kGasCave.x - 16 && std::abs(y - cave_path_y) < 1.7;
  const bool square = distance(x - kVillage.x, y - kVillage.y) < 6.5;
  if (y > 0 && y < kVillage.y && std::abs(x + 1) <= 4) site.woods = 0;
  if (site.cover == Block::kOpen && (to_village || to_cave || square)) site.cover = Block::kDirt;
  if (from_spawn < 6.5)
    site.cover = from_spawn < 2.5 || from_spawn > 5.4 ? Block::kStone : Block::kSand;
}

}  // namespace

Site valley_site(int x, int y) {
  Site site{lie_of_the_land(x, y)};
  const double forest = std::max(ramp(y, 30, 40), ramp(y, -66, -78));
  site.woods =
      0.04 + (0.85 * std::max(forest, ramp(x, 50, 64) * ramp(kWoods.at(x, y, 40), -0.3, 0.1)));
  level_off(site, x, y, kSpawn, 12);
  level_off(site, x, y, kVillage, 22);
  level_off(site, x, y, kGasCave - BlockPos{18, 0, 0}, 3);
  shape_knoll(site, x, y);
  shape_reservoir(site, x, y);
  shape_gorge(site, x, y);
  shape_river(site, x, y);
  lay_scree(site, x, y);
  lay_paths(site, x, y);
  return site;
}

}  // namespace cindertide::terrain
