#include "sim/generator/survey.h"

#include <array>

#include "sim/generator/valley.h"
#include "sim/generator/wilds.h"

namespace cindertide::terrain {
namespace {

// The rise across two blocks at which no soil holds.
constexpr double kCliffRise = 2.6;

Site joined_site(const Wilds& wilds, int x, int y) {
  const double wildness = ramp(distance(x, y), kValleyCore, kValleyReach);
  Site site = wildness < 1 ? valley_site(x, y) : wilds.site(x, y);
  if (wildness > 0 && wildness < 1) {
    const Site wild = wilds.site(x, y);
    site.height = blend(site.height, wild.height, wildness);
    site.woods = blend(site.woods, wild.woods, wildness);
  }
  site.wildness = wildness;
  if (site.water_level == 0 && site.height < kSeaLevel) {
    site.water_level = kSeaLevel;
    site.water = Block::kSea;
  }
  return site;
}

// `fringe` roughens the borders between one cover and the next.
Block natural_cover(double height, double rise, double fringe) {
  if (height < kSeaLevel + 1.8 + (2 * fringe)) return Block::kSand;
  if (height > kSnowLine + (10 * fringe))
    return rise > 2 * kCliffRise ? Block::kStone : Block::kSnow;
  if (rise > kCliffRise || height > kTreeLine + 3 + (12 * fringe)) return Block::kStone;
  return Block::kGrass;
}

}  // namespace

Survey::Survey(std::uint64_t seed, const Box& column) : area_(column.grown(kMargin)) {
  const Wilds wilds(seed, area_);
  std::vector<Site> rough;
  rough.reserve(std::size_t{kEdge} * kEdge);
  for (int y = area_.low.y; y <= area_.high.y; ++y) {
    for (int x = area_.low.x; x <= area_.high.x; ++x) rough.push_back(joined_site(wilds, x, y));
  }

  sites_ = rough;
  // With no seed, so that the valley's beaches do not vary.
  constexpr Noise kFringe(0, Field::kFringe);
  for (int y = area_.low.y + 1; y < area_.high.y; ++y) {
    for (int x = area_.low.x + 1; x < area_.high.x; ++x) {
      const int index = index_of(x, y);
      Site& site = sites_[index];
      const std::array beside{&rough[index - 1], &rough[index + 1], &rough[index - kEdge],
                              &rough[index + kEdge]};
      // Whatever shaped the land, no water starts with an open side.
      for (const Site* other : beside) {
        if (other->wet() && other->water_level > site.water_level) {
          site.height = std::max(site.height, 1.0 * other->water_level);
        }
      }
      if (site.cover != Block::kOpen) continue;
      const double rise =
          distance(beside[0]->height - beside[1]->height, beside[2]->height - beside[3]->height);
      site.cover = natural_cover(site.height, rise, kFringe.at(x, y, 11));
    }
  }
}

}  // namespace cindertide::terrain
