#include "sim/physics/safe_place.h"

#include <algorithm>
#include <cstdlib>
#include <queue>
#include <tuple>
#include <unordered_map>

#include "sim/core/topology.h"
#include "sim/physics/clearings.h"
#include "sim/physics/free_place.h"
#include "sim/physics/harm.h"

namespace cindertide {
namespace {

// Less than a safe fall, since whole ticks overshoot.
constexpr double kHarmlessDrop = kSafeFall - 0.5;

// A place costs its distance on the map, and then these, in blocks. So the rim of a pit is
// preferred to its bottom, the shore to the water, and a step back to the very edge of lava.
constexpr int kMaxHeightCost = 8;
constexpr int kWetCost = 8;
constexpr int kBesideHarmCost = 2;

constexpr std::size_t kMaxHomesKept = 8;

bool holds_part_of(const Clearing& clearing, const Box& cells) {
  return clearing.low <= cells.high.z && clearing.ceiling > cells.low.z;
}

// For a body that overlaps no block. It may sink to the floor, or float to the surface.
bool is_harmless(const Environment& environment, MapId map, Shape shape, const Vec3& feet) {
  const Box cells = cells_of(shape, feet);
  return std::ranges::any_of(
      ClearingReader(environment, map, {}).over(cells), [&](const Clearing& clearing) {
        return holds_part_of(clearing, cells) && feet.z - clearing.surface <= kHarmlessDrop &&
               clearing.lowest_harm >= std::max<double>(feet.z, clearing.surface) + shape.height;
      });
}

// A place that is built over moves to the top of what is there. One that is only grazed moves
// aside.
std::optional<Vec3> uncovered(const Environment& environment, MapId map, const EntityKind& kind,
                              const Vec3& feet, std::int32_t ceiling) {
  const Shape axis{2 * kSkin, kind.height};
  if (is_buried(environment.world, map, axis, feet)) {
    if (const auto room = room_above(environment, map, kind, feet, ceiling)) return room;
  }
  return free_place(environment, map, kind, feet, ceiling);
}

class PlaceSearch {
 public:
  PlaceSearch(const Environment& environment, MapId map, Shape shape, const Vec3& feet,
              std::vector<Box> barred)
      : reader_(environment, map, std::move(barred)),
        shape_(shape),
        feet_(feet),
        origin_(feet_cell(feet)),
        height_(floor_to_int(shape.height - kSkin) + 1) {}

  // Floods outward through clearings that overlap by the body's height.
  std::optional<Vec3> through_open_cells() {
    for (const Clearing& clearing : clearings_at({})) {
      if (holds_part_of(clearing, cells_of(shape_, feet_))) enqueue({}, clearing);
    }
    while (!frontier_.empty() && may_improve(frontier_.top().distance)) {
      const Step step = frontier_.top();
      frontier_.pop();
      consider(step.shift, *step.clearing);
      for_each_beside(step.shift, [&](BlockPos shift, const Clearing& next) {
        const int shared =
            std::min(next.ceiling, step.clearing->ceiling) - std::max(next.low, step.clearing->low);
        if (shared >= height_) enqueue(shift, next);
      });
    }
    return best_;
  }

  // Only under the sky, so that it never opens a sealed room to a body.
  std::optional<Vec3> on_open_ground() {
    for (int ring = 0; ring <= kSafePlaceRadius && may_improve(ring); ++ring) {
      for (int y = -ring; y <= ring; ++y) {
        for (int x = -ring; x <= ring; x += std::abs(y) == ring ? 1 : 2 * ring) {
          const std::vector<Clearing>& clearings = clearings_at({x, y, 0});
          if (!clearings.empty()) consider({x, y, 0}, clearings.back());
        }
      }
    }
    return best_;
  }

 private:
  // Places are named by their shift from the origin, with a z of 0.
  struct Step {
    double distance = 0;
    BlockPos shift;
    const Clearing* clearing = nullptr;

    friend bool operator>(const Step& a, const Step& b) {
      return std::tie(a.distance, a.shift, a.clearing->low) >
             std::tie(b.distance, b.shift, b.clearing->low);
    }
  };

  static double distance_of(BlockPos shift) { return length({1.0 * shift.x, 1.0 * shift.y, 0}); }
  Vec3 place_at(BlockPos shift, int z) const {
    return {origin_.x + shift.x + 0.5, origin_.y + shift.y + 0.5, static_cast<double>(z)};
  }
  bool may_improve(double distance) const { return !best_ || distance < best_cost_; }

  // Past the limits of the search there are none. The elements keep their place in memory.
  const std::vector<Clearing>& clearings_at(BlockPos shift) {
    const auto [known, is_new] = clearings_.try_emplace(shift);
    if (is_new && reader_.work() < kSafePlaceWork &&
        std::max(std::abs(shift.x), std::abs(shift.y)) <= kSafePlaceRadius) {
      known->second = reader_.over(cells_of(shape_, place_at(shift, 0)));
    }
    return known->second;
  }

  template <typename Visit>
  void for_each_beside(BlockPos shift, Visit visit) {
    for (const Face side : kSideFaces) {
      const BlockPos next = shift + offset(side);
      for (const Clearing& clearing : clearings_at(next)) visit(next, clearing);
    }
  }

  void enqueue(BlockPos shift, const Clearing& clearing) {
    if (seen_.insert({shift.x, shift.y, clearing.low}).second) {
      frontier_.push({distance_of(shift), shift, &clearing});
    }
  }

  void consider(BlockPos shift, const Clearing& clearing) {
    const int z = std::min(clearing.surface, clearing.ceiling - height_);
    const int head = z + height_;
    if (z < clearing.low || !clearing.has_floor || clearing.lowest_harm < head) return;
    bool beside_harm = false;
    for_each_beside(shift, [&](BlockPos, const Clearing& next) {
      beside_harm |= next.lowest_harm < head && next.ceiling > z;
    });
    const double cost = distance_of(shift) + std::min(std::abs(z - origin_.z), kMaxHeightCost) +
                        (clearing.surface > clearing.low ? kWetCost : 0) +
                        (beside_harm ? kBesideHarmCost : 0);
    if (!may_improve(cost)) return;
    best_ = shift == BlockPos{} && is_within_its_cell() ? Vec3{feet_.x, feet_.y, 1.0 * z}
                                                        : place_at(shift, z);
    best_cost_ = cost;
  }

  // Whether the body at `feet` covers no more than it would in the middle of its cell.
  bool is_within_its_cell() const {
    const Box own = cells_of(shape_, {feet_.x, feet_.y, 0});
    return own.clipped(cells_of(shape_, place_at({}, 0))) == own;
  }

  ClearingReader reader_;
  Shape shape_;
  Vec3 feet_;
  BlockPos origin_;
  // In cells.
  int height_;
  std::unordered_map<BlockPos, std::vector<Clearing>, KeyHash> clearings_;
  HashSet<BlockPos> seen_;
  std::priority_queue<Step, std::vector<Step>, std::greater<>> frontier_;
  std::optional<Vec3> best_;
  double best_cost_ = 0;
};

}  // namespace

std::optional<Vec3> safe_place(const Environment& environment, MapId map, const EntityKind& kind,
                               const Vec3& feet, std::int32_t ceiling, IfWalledIn if_walled_in) {
  const Shape shape = Shape::of(kind);
  const std::optional<Vec3> start = uncovered(environment, map, kind, feet, ceiling);
  if (start && is_harmless(environment, map, shape, *start)) return start;

  Box range = cells_of(shape, start.value_or(feet)).grown(kSafePlaceRadius + 1);
  range.low.z = 0;
  range.high.z = kMaxMapHeight;
  PlaceSearch search(environment, map, shape, start.value_or(feet),
                     environment.other_regions(map, feet, range));
  const std::optional<Vec3> reached = start ? search.through_open_cells() : std::nullopt;
  return reached || if_walled_in == IfWalledIn::kGiveUp ? reached : search.on_open_ground();
}

std::optional<Vec3> SafeHomes::find(const Environment& environment, MapId map,
                                    const EntityKind& kind, const Vec3& home,
                                    std::int32_t ceiling) {
  const auto burns = [&](BlockPos pos) {
    return environment.is_burning && environment.is_burning(map, pos);
  };
  const auto known = std::ranges::find_if(answers_, [&](const Answer& each) {
    return each.map == map && each.kind == &kind && each.home == home && each.ceiling == ceiling;
  });
  if (known != answers_.end()) {
    if (std::ranges::all_of(known->flames, burns)) return known->place;
    answers_.erase(known);
  }

  Answer answer{map, &kind, home, ceiling};
  Environment watched = environment;
  watched.is_burning = [&](MapId, BlockPos pos) {
    const bool found = burns(pos);
    if (found) answer.flames.push_back(pos);
    return found;
  };
  answer.place = safe_place(watched, map, kind, home, ceiling, IfWalledIn::kTakeOpenGround);
  // That took no search.
  if (answer.place == home) return home;
  if (answers_.size() == kMaxHomesKept) answers_.erase(answers_.begin());
  return answers_.emplace_back(std::move(answer)).place;
}

void SafeHomes::world_changed(MapId map, const Box& box) {
  std::erase_if(answers_, [&](const Answer& each) {
    // A search reads whole columns of chunks, and may start a little aside.
    Box read =
        cells_of(Shape::of(*each.kind), each.home).grown(kSafePlaceRadius + (2 * kChunkEdge));
    read.low.z = box.low.z;
    read.high.z = box.high.z;
    return each.map == map && !read.clipped(box).empty();
  });
}

}  // namespace cindertide
