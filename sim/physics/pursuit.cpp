#include "sim/physics/pursuit.h"

#include <algorithm>
#include <cmath>

namespace cindertide {
namespace {

// A chaser has arrived this far from its target's side, and within this height of its feet.
constexpr double kArrivalGap = 0.3;
constexpr double kArrivalHeight = 1.5;
constexpr double kWaypointRadius = 0.3;
// More than a step, since a slope or a swimmer's depth puts feet off the base of their cell.
constexpr double kWaypointHeight = 1.25;

// The pause between searches doubles with each that falls short, this many times at most.
constexpr std::uint32_t kSearchPauseTicks = 15;
constexpr std::uint32_t kMaxPauseDoublings = 4;
// A search that met its limits is followed by another only if it leads this many blocks on.
constexpr double kMinStage = 2;
// A walker has stalled if it meets no waypoint in the time of this walk and this pause.
constexpr double kStallBlocks = 4;
constexpr double kStallSeconds = 3;
constexpr std::uint32_t kMaxStalls = 3;

double distance_across(Vec3 a, Vec3 b) { return length({a.x - b.x, a.y - b.y, 0}); }
Vec3 feet_in(BlockPos cell) { return centre_of(cell) - Vec3{0, 0, 0.5}; }

bool has_arrived(const Catalog& catalog, const Body& chaser, const Body& target) {
  const double touching = (catalog[chaser.kind].width + catalog[target.kind].width) / 2;
  return distance_across(chaser.position, target.position) <= touching + kArrivalGap &&
         std::abs(chaser.position.z - target.position.z) <= kArrivalHeight;
}

bool has_passed(const EntityKind& kind, Vec3 feet, const std::vector<BlockPos>& path) {
  const BlockPos cell = path.back();
  // It may head on from above a waypoint, but must not stop on a ledge over the last one.
  const double above = path.size() > 1 ? kWaypointHeight + 1 : kWaypointHeight;
  return distance_across(feet, feet_in(cell)) <=
             std::max(kWaypointRadius, kind.walk_speed * kTickSeconds) &&
         feet.z - cell.z <= above && cell.z - feet.z <= std::max(kWaypointHeight, kind.height - 1);
}

bool is_idle(const ChaseRow& chase) {
  return chase.path.empty() && !chase.searching && !chase.outdated;
}

}  // namespace

Body Pursuit::body_of(EntityId id) const { return bodies_.body(bodies_.slot_of(id).value()); }

void Pursuit::start(ChaseRow row) {
  const EntityId id = row.chaser;
  const Chase& chase =
      chases_.emplace(id, Chase{std::move(row), bodies_.slot_of(id).value()}).first->second;
  chases_digest_.touch(id);
  by_target_.emplace(chase.target, id);
  active_.insert(id);
  bodies_.follow(chase.slot);
  bodies_.follow(bodies_.slot_of(chase.target).value());
  bodies_.set_target(chase.slot, chase.target);
  show_waypoint(chase);
  watch(chase);
}

void Pursuit::stop(EntityId chaser) {
  const auto found = chases_.find(chaser);
  if (found == chases_.end()) return;
  Chase& chase = found->second;
  leave_queue(chase);
  regions_.remove(chase.slot);
  bodies_.set_target(chase.slot, std::nullopt);
  bodies_.set_waypoint(chase.slot, std::nullopt);
  by_target_.erase({chase.target, chaser});
  active_.erase(chaser);
  chases_digest_.forget(chaser);
  chases_.erase(found);
}

void Pursuit::leave_queue(Chase& chase) {
  if (!std::exchange(chase.searching, false)) return;
  if (queue_.front() == chase.chaser) search_.reset();
  queue_.erase(std::ranges::find(queue_, chase.chaser));
}

void Pursuit::invalidate(Chase& chase) {
  chase.outdated = true;
  chase.stalls = 0;
  chases_digest_.touch(chase.chaser);
  regions_.remove(chase.slot);
  active_.insert(chase.chaser);
}

void Pursuit::watch(const Chase& chase) {
  if (!chase.outdated) regions_.place(chase.slot, bodies_.body(chase.slot).map, chase.region);
}

void Pursuit::show_waypoint(const Chase& chase) {
  bodies_.set_waypoint(
      chase.slot, chase.path.empty() ? std::nullopt : std::optional(feet_in(chase.path.back())));
}

void Pursuit::hear_news() {
  for (const auto [id, kind] : bodies_.take_news()) {
    if (kind == BodyNews::Kind::kRemoved || kind == BodyNews::Kind::kRespawned) stop(id);
    if (const auto own = chases_.find(id); own != chases_.end()) {
      active_.insert(id);
      if (kind == BodyNews::Kind::kDisplaced) {
        // Its search and its path start where it no longer is.
        leave_queue(own->second);
        own->second.path.clear();
        invalidate(own->second);
      }
    }
    for (auto link = by_target_.lower_bound({id, EntityId{}});
         link != by_target_.end() && link->first == id;) {
      const EntityId chaser = (link++)->second;
      if (kind == BodyNews::Kind::kRemoved) {
        stop(chaser);
      } else {
        active_.insert(chaser);
      }
    }
  }
}

void Pursuit::world_changed(MapId map, const Box& box) {
  std::vector<Slot> affected;
  regions_.for_each_overlapping(map, box, [&](Slot slot) { affected.push_back(slot); });
  for (const Slot slot : affected) invalidate(chases_.at(bodies_.body(slot).id));
}

void Pursuit::follow_path(Chase& chase, const Body& chaser) {
  const EntityKind& kind = world_.catalog()[chaser.kind];
  while (!chase.path.empty() && has_passed(kind, chaser.position, chase.path)) {
    chase.path.pop_back();
    chase.ticks_since_waypoint = 0;
  }
  if (chase.path.empty()) {
    if (std::exchange(chase.partial, false)) chase.outdated = true;
  } else if (++chase.ticks_since_waypoint * kTickSeconds >
             kStallSeconds + (kStallBlocks / kind.walk_speed)) {
    chase.path.clear();
    chase.partial = false;
    if (++chase.stalls < kMaxStalls) chase.outdated = true;
  }
  if (chase.outdated) regions_.remove(chase.slot);
}

void Pursuit::update(Chase& chase) {
  const Body chaser = bodies_.body(chase.slot);
  const Body target = body_of(chase.target);
  if (chaser.map != target.map || has_arrived(world_.catalog(), chaser, target)) {
    // There is nothing to do until one of them moves, and then a new path is needed.
    leave_queue(chase);
    regions_.remove(chase.slot);
    static_cast<ChaseRow&>(chase) = {.chaser = chase.chaser, .target = chase.target};
    active_.erase(chase.chaser);
    return;
  }
  if (!chase.outdated && block_of(target.position) != chase.target_cell) invalidate(chase);
  follow_path(chase, chaser);
  if (is_idle(chase)) {
    active_.erase(chase.chaser);
  } else if (chase.wait_ticks > 0) {
    --chase.wait_ticks;
  } else if (chase.outdated && !chase.searching) {
    chase.searching = true;
    queue_.push_back(chase.chaser);
  }
}

void Pursuit::adopt_path(Chase& chase, const PathSearch& search) {
  chase.path = search.path();
  chase.partial = search.cut_short() && distance_across(feet_in(chase.path.front()),
                                                        feet_in(chase.path.back())) >= kMinStage;
  chase.failures = search.reached() ? 0 : std::min(chase.failures + 1, kMaxPauseDoublings);
  chase.wait_ticks = kSearchPauseTicks << chase.failures;
  chase.ticks_since_waypoint = 0;

  // It may have walked on during the search, and need not go back to the middle of its cell.
  const Vec3 feet = bodies_.body(chase.slot).position;
  const auto here = std::ranges::find_if(chase.path, [&](BlockPos cell) {
    return distance_across(feet, feet_in(cell)) <= 0.5 && std::abs(feet.z - cell.z) < 1;
  });
  const bool stands_on_goal = here == chase.path.begin() && search.reached();
  if (!stands_on_goal) chase.path.erase(here, chase.path.end());
  show_waypoint(chase);
}

void Pursuit::run_searches(std::size_t budget) {
  while (budget > 0 && !queue_.empty()) {
    Chase& chase = chases_.at(queue_.front());
    chases_digest_.touch(chase.chaser);
    const Body chaser = bodies_.body(chase.slot);
    WalkGraph graph(world_, chaser.map, world_.catalog()[chaser.kind]);
    if (!search_) {
      const Vec3 target = body_of(chase.target).position;
      search_.emplace(graph.cell_under(chaser.position), graph.cell_under(target));
      chase.target_cell = block_of(target);
      chase.outdated = false;
    }
    search_->advance(graph, budget);
    chase.region = search_->bounds().grown(graph.sight());
    watch(chase);
    if (!search_->finished()) return;
    adopt_path(chase, *search_);
    leave_queue(chase);
  }
}

void Pursuit::step(std::size_t node_budget) {
  for (auto next = active_.begin(); next != active_.end();) {
    // An update may take its own chase out of the set.
    Chase& chase = chases_.at(*next++);
    chases_digest_.touch(chase.chaser);
    update(chase);
    show_waypoint(chase);
  }
  run_searches(node_budget);
}

std::uint64_t Pursuit::hash() const {
  std::uint64_t hash = chases_digest_.take([this](EntityId id) { return hash_of(chases_.at(id)); });
  if (search_) hash = hash_values(hash, hash_of(search_->row()));
  for (const EntityId id : queue_) hash = hash_values(hash, id);
  return hash;
}

void Pursuit::save(PhysicsSnapshot& snapshot) const {
  for (const auto& [id, chase] : chases_) snapshot.chases.push_back(chase);
  snapshot.search_queue.assign(queue_.begin(), queue_.end());
  if (search_) snapshot.search = search_->row();
}

void Pursuit::restore(const PhysicsSnapshot& snapshot) {
  for (const ChaseRow& row : snapshot.chases) start(row);
  queue_.assign(snapshot.search_queue.begin(), snapshot.search_queue.end());
  if (snapshot.search) search_.emplace(*snapshot.search);
}

}  // namespace cindertide
