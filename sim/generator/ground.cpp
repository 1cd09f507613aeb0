#include "sim/generator/ground.h"

#include <cstdlib>

namespace cindertide::terrain {
namespace {

constexpr int kSoilDepth = 4;
// Each square plot may hold one tree.
constexpr int kTreePlotEdge = 5;

Box stack(int x, int y, int from_z, int below_z) { return {{x, y, from_z}, {x, y, below_z - 1}}; }

Block soil_under(Block cover) {
  if (cover == Block::kGrass) return Block::kDirt;
  return cover == Block::kSnow ? Block::kStone : cover;
}

// Tunnels follow the lines along which a noise is 0, at a height that another sets.
class Caves {
 public:
  explicit Caves(std::uint64_t seed)
      : deep_(seed, Field::kDeepCaves),
        high_(seed, Field::kHighCaves),
        levels_(seed, Field::kCaveLevels) {}

  Box deep(int x, int y) const { return tunnel(x, y, deep_.at(x, y, 70, 2), 1, 23, 9); }
  // These break out of hillsides, and dip to meet the deep ones. The valley has none.
  Box high(int x, int y, const Site& site) const {
    return tunnel(x, y, high_.at(x, y, 110, 2), 0.6 * site.wildness, 34, 34);
  }

 private:
  Box tunnel(int x, int y, double off_line, double width, double middle_z, double swing) const {
    const double half_width = 0.07 * width;
    if (std::abs(off_line) >= half_width) return stack(x, y, 0, 0);
    const double arch = std::sqrt(1 - squared(off_line / half_width));
    const double z = std::max(16.0, middle_z + (swing * levels_.at(x, y, 60)));
    return stack(x, y, floor_to_int(z - arch), floor_to_int(z + (4 * arch)));
  }

  Noise deep_, high_, levels_;
};

// Caves stay below this, and so under the bed of any water here or beside.
int cave_ceiling(const Survey& survey, int x, int y) {
  int ceiling = kDraftHeight;
  for (int dy = -1; dy <= 1; ++dy) {
    for (int dx = -1; dx <= 1; ++dx) {
      const Site& site = survey.at(x + dx, y + dy);
      if (site.wet()) ceiling = std::min(ceiling, site.ground() - 2);
    }
  }
  return ceiling;
}

void lay_site(Draft& draft, const Survey& survey, const Caves& caves, int x, int y) {
  const Site& site = survey.at(x, y);
  const int ground = site.ground();
  draft.fill(stack(x, y, kSeaBed - kSoilDepth, ground), Block::kStone);
  draft.fill(stack(x, y, ground - kSoilDepth, ground), soil_under(site.cover));
  draft.at({x, y, ground - 1}) = site.cover;
  draft.fill(stack(x, y, ground, site.water_level), site.water);
  for (Box cave : {caves.deep(x, y), caves.high(x, y, site)}) {
    if (cave.empty()) continue;
    cave.high.z = std::min(cave.high.z, cave_ceiling(survey, x, y) - 1);
    draft.fill(cave, Block::kOpen);
  }
}

struct Tree {
  BlockPos foot;
  int height = 0;
  bool conifer = false;

  // The position is from the foot.
  bool in_crown(BlockPos pos, double raggedness) const {
    const double out = distance(pos.x, pos.y);
    if (!conifer) {
      const double radius = 1.3 + (0.22 * height) - (0.6 * raggedness);
      return distance(out, 1.2 * (pos.z - height + 1)) < radius;
    }
    // A cone in tiers: every other layer is drawn in.
    const int down = height + 1 - pos.z;
    if (down <= 0) return down == 0 && out == 0;
    return out < 0.3 + (0.3 * down) - (down % 2 == 0 ? 0.45 : 0);
  }
};

void grow(Draft& draft, const Tree& tree, const Noise& chance) {
  const Box crown{tree.foot + BlockPos{-kCrownReach, -kCrownReach, 2},
                  tree.foot + BlockPos{kCrownReach, kCrownReach, tree.height + 2}};
  draft.edit(crown, [&](BlockPos pos, Block& cell) {
    if (cell != Block::kOpen) return;
    const auto raggedness = static_cast<double>(chance.bits(pos.x + (pos.z << 16), pos.y) & 1U);
    if (tree.in_crown(pos - tree.foot, raggedness))
      cell = tree.conifer ? Block::kNeedles : Block::kLeaves;
  });
  draft.fill({tree.foot, tree.foot + BlockPos{0, 0, tree.height - 2}}, Block::kWood);
}

// Trees rooted outside the column count too, since their crowns may reach in.
void plant_trees(Draft& draft, const Survey& survey, const Caves& caves, std::uint64_t seed) {
  const Noise seeded(seed, Field::kTrees);
  constexpr Noise kUnseeded(0, Field::kTrees);
  const Box reach = draft.box().grown(kCrownReach);
  const auto plot_of = [](int at) { return floor_to_int(1.0 * at / kTreePlotEdge); };
  for (int plot_y = plot_of(reach.low.y); plot_y <= plot_of(reach.high.y); ++plot_y) {
    for (int plot_x = plot_of(reach.low.x); plot_x <= plot_of(reach.high.x); ++plot_x) {
      const std::uint64_t place = kUnseeded.bits(plot_x, plot_y);
      const int x = (plot_x * kTreePlotEdge) + static_cast<int>(place & 3U);
      const int y = (plot_y * kTreePlotEdge) + static_cast<int>((place >> 2U) & 3U);
      if (!reach.contains({x, y, 0})) continue;
      const Site& site = survey.at(x, y);
      const Noise& chance = site.wildness > 0 ? seeded : kUnseeded;
      const auto draw = [bits = chance.bits(x, y)](unsigned byte) {
        return static_cast<double>((bits >> (8 * byte)) & 0xFFU) / 256;
      };
      if (site.cover != Block::kGrass || site.height > kTreeLine || draw(0) >= site.woods) continue;
      const BlockPos foot{x, y, site.ground()};
      if (caves.high(x, y, site).contains(foot - BlockPos{0, 0, 1})) continue;
      const bool conifer = draw(1) < 0.15 + ramp(site.height, 46, 64);
      grow(draft, {foot, (conifer ? 7 : 5) + floor_to_int(4 * draw(2)), conifer}, chance);
    }
  }
}

}  // namespace

void lay_ground(Draft& draft, const Survey& survey, std::uint64_t seed) {
  const auto [low, high] = draft.box();
  const Caves caves(seed);
  draft.fill({low, {high.x, high.y, kSeaBed - kSoilDepth - 1}}, Block::kStone);
  for (int y = low.y; y <= high.y; ++y) {
    for (int x = low.x; x <= high.x; ++x) lay_site(draft, survey, caves, x, y);
  }
  plant_trees(draft, survey, caves, seed);
}

}  // namespace cindertide::terrain
