#include "sim/physics/free_place.h"

#include <algorithm>

#include "sim/motion/motion.h"

namespace cindertide {
namespace {

// How far a body moves to leave the blocks that it overlaps.
constexpr double kMaxShift = 2;

class WayOut {
 public:
  WayOut(const Environment& environment, MapId map, const EntityKind& kind, const Vec3& feet)
      : environment_(environment),
        map_(map),
        shape_(Shape::of(kind)),
        feet_(feet),
        cells_(cells_of(shape_, feet)),
        around_(survey(environment.world, map, reach_of(kind, feet, {}), nullptr)) {}

  std::optional<Vec3> nearby() const {
    const Vec3 top{feet_.x, feet_.y, obstruction(around_, shape_, feet_).value_or(feet_.z)};
    const double rise = top.z - feet_.z;
    const bool can_rise = rise <= kMaxShift && is_free(top) &&
                          !ceiling_within(around_, shape_, feet_, rise - kSkin) &&
                          !enters_region(cells_up_to(top));
    // A block laid under most of a body lifts it, even if there is a shorter way aside.
    const std::optional<Vec3> side = aside(can_rise && rise <= 1 ? shape_.half_width : kMaxShift);
    if (side || !can_rise) return side;
    return top;
  }

  std::optional<Vec3> above(std::int32_t ceiling) const {
    const double highest = environment_.world.find_map(map_)->height + kSlopeRise;
    if (feet_.z > highest) return std::nullopt;
    Box shaft = cells_up_to({feet_.x, feet_.y, highest});
    shaft.low.z -= kSlopeRise;
    const Surroundings column = survey(environment_.world, map_, shaft, nullptr);
    for (Vec3 place = feet_; place.z <= highest && place.z + shape_.height <= ceiling + kSkin;) {
      const std::optional<double> top = obstruction(column, shape_, place);
      if (!top) return enters_region(cells_up_to(place)) ? std::nullopt : std::optional(place);
      place.z = *top;
    }
    return std::nullopt;
  }

 private:
  Box cells_up_to(const Vec3& place) const { return {cells_.low, cells_of(shape_, place).high}; }

  bool is_free(const Vec3& place) const {
    return !obstruction(around_, shape_, place) && !overlaps_unloaded(around_, shape_, place);
  }

  bool enters_region(const Box& cells) const {
    return !environment_.other_regions(map_, feet_, cells).empty();
  }

  // Whether the body may pass there: it meets no block but those that it overlaps already.
  bool is_passable(const Vec3& place) const {
    const Box cells = cells_of(shape_, place);
    bool blocked = false;
    around_.for_each(cells, [&](BlockPos pos, NearCell cell) {
      blocked |= cell.solid && !cells_.contains(pos);
    });
    return !blocked && !enters_region(cells);
  }

  // Two blocks that meet at an edge are a wall, so a diagonal must be open along one of its sides.
  bool can_shift_to(const Vec3& place) const {
    if (!is_free(place) || enters_region(cells_of(shape_, place))) return false;
    return place.x == feet_.x || place.y == feet_.y || is_passable({place.x, feet_.y, feet_.z}) ||
           is_passable({feet_.x, place.y, feet_.z});
  }

  // The nearest place on the level that is nearer than `limit`.
  std::optional<Vec3> aside(double limit) const {
    const double half = shape_.half_width;
    std::optional<Vec3> best;
    for (const double y : {feet_.y, cells_.low.y + 1 + half, cells_.high.y - half}) {
      for (const double x : {feet_.x, cells_.low.x + 1 + half, cells_.high.x - half}) {
        const Vec3 place{x, y, feet_.z};
        const double distance = length(place - feet_);
        if (distance >= limit || !can_shift_to(place)) continue;
        best = place;
        limit = distance;
      }
    }
    return best;
  }

  const Environment& environment_;
  MapId map_;
  Shape shape_;
  Vec3 feet_;
  Box cells_;
  Surroundings around_;
};

}  // namespace

std::int32_t ceiling_over(const World& world, MapId map, Shape shape, const Vec3& feet) {
  Box shaft = cells_of(shape, feet);
  shaft.low.z = shaft.high.z + 1;
  shaft.high.z = world.find_map(map)->height - 1;
  if (shaft.empty()) return kOpenSky;
  std::int32_t lowest = kOpenSky;
  survey(world, map, shaft, nullptr).for_each(shaft, [&](BlockPos pos, NearCell cell) {
    if (cell.solid || cell.unloaded) lowest = std::min(lowest, pos.z);
  });
  return lowest;
}

bool is_buried(const World& world, MapId map, Shape shape, const Vec3& feet) {
  // With the cells below, from which a slope could rise into it.
  Box cells = cells_of(shape, feet);
  cells.low.z -= kSlopeRise;
  return obstruction(survey(world, map, cells, nullptr), shape, feet).has_value();
}

std::optional<Vec3> room_above(const Environment& environment, MapId map, const EntityKind& kind,
                               const Vec3& feet, std::int32_t ceiling) {
  return WayOut(environment, map, kind, feet).above(ceiling);
}

std::optional<Vec3> free_place(const Environment& environment, MapId map, const EntityKind& kind,
                               const Vec3& feet, std::int32_t ceiling) {
  if (!is_buried(environment.world, map, Shape::of(kind), feet)) return feet;
  const WayOut way(environment, map, kind, feet);
  const std::optional<Vec3> nearby = way.nearby();
  return nearby || ceiling == 0 ? nearby : way.above(ceiling);
}

}  // namespace cindertide
