#include "sim/generator/wilds.h"

#include "sim/generator/valley.h"

namespace cindertide::terrain {
namespace {

// Each square plot may hold one lake, which with its banks stays inside it.
constexpr int kPlotShift = 7;
constexpr int kPlotEdge = 1 << kPlotShift;
constexpr int kLakeReach = 48;
constexpr double kHighestPeak = kDraftHeight - 4;

}  // namespace

Wilds::Wilds(std::uint64_t seed, const Box& area)
    : land_(seed, Field::kLand),
      hills_(seed, Field::kHills),
      ranges_(seed, Field::kRanges),
      ridges_(seed, Field::kRidges),
      woods_(seed, Field::kWoods),
      lakes_(seed, Field::kLakes),
      shores_(seed, Field::kShores) {
  for (int y = area.low.y >> kPlotShift; y <= area.high.y >> kPlotShift; ++y) {
    for (int x = area.low.x >> kPlotShift; x <= area.high.x >> kPlotShift; ++x) add_lake(x, y);
  }
}

double Wilds::height(int x, int y) const {
  const double land = land_.at(x, y, 520, 3);
  const double inland = ramp(land, -0.3, 0.25);
  double height = 47 + (24 * land) + (blend(3, 13, inland) * hills_.at(x, y, 84, 3));
  if (const double range = inland * ramp(ranges_.at(x, y, 430), 0.02, 0.45); range > 0) {
    height += range * 56 * squared(1 - std::min(1.0, std::abs(ridges_.at(x, y, 130, 4))));
  }
  return std::clamp(height, 1.0 * kSeaBed, kHighestPeak);
}

void Wilds::add_lake(int plot_x, int plot_y) {
  const std::uint64_t bits = lakes_.bits(plot_x, plot_y);
  const auto draw = [&](unsigned byte, int range) {
    return static_cast<int>((bits >> (8 * byte)) & 0xFFU) % range;
  };
  constexpr int kPlay = kPlotEdge - (2 * kLakeReach);
  Lake lake{(plot_x * kPlotEdge) + kLakeReach + draw(0, kPlay),
            (plot_y * kPlotEdge) + kLakeReach + draw(1, kPlay), 12.0 + draw(2, 12)};
  if (draw(3, 4) == 0 || distance(lake.x, lake.y) < kValleyReach + kLakeReach) return;

  // Only on land that is nearly level, and no higher than the lowest side of it.
  const auto [lowest, highest] =
      std::minmax({height(lake.x - 24, lake.y), height(lake.x + 24, lake.y),
                   height(lake.x, lake.y - 24), height(lake.x, lake.y + 24)});
  lake.level = floor_to_int(lowest);
  if (lake.level > kSeaLevel + 2 && highest - lowest < 12) near_lakes_.push_back(lake);
}

void Wilds::dig(const Lake& lake, int x, int y, Site& site) const {
  const double from_middle = distance(x - lake.x, y - lake.y);
  if (from_middle >= kLakeReach) return;
  const double ashore = from_middle - (lake.radius * (1 + (0.6 * shores_.at(x, y, 26, 2))));
  const double bowl = lake.level + (ashore < 0 ? std::max(-6.0, 0.45 * ashore) : 0.2 * ashore);
  const double hold = ramp(ashore, 18, 2) * ramp(from_middle, kLakeReach, kLakeReach - 10);
  site.height = blend(site.height, bowl, hold);
  if (ashore < 0) site.water_level = lake.level;
  if (ashore < 1.5) site.cover = Block::kSand;
}

Site Wilds::site(int x, int y) const {
  Site site{height(x, y)};
  site.woods = 0.01 + (0.85 * ramp(woods_.at(x, y, 150, 2), -0.02, 0.2));
  for (const Lake& lake : near_lakes_) dig(lake, x, y, site);
  return site;
}

}  // namespace cindertide::terrain
