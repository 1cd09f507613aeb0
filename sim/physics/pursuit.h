// Walkers that chase a target: when to search for a path, and which waypoint comes next.
#pragma once

#include <deque>
#include <map>
#include <optional>
#include <set>

#include "sim/core/running_digest.h"
#include "sim/physics/bodies.h"
#include "sim/physics/path_search.h"

namespace cindertide {

// Searches run one at a time, first come first served, so their memory is bounded too. A chase that
// has arrived or given up costs nothing until one of its bodies moves or the terrain changes.
class Pursuit {
 public:
  Pursuit(const World& world, Bodies& bodies) : world_(world), bodies_(bodies), regions_(world) {}

  // Both bodies must exist, and the chaser must have no chase.
  void start(ChaseRow row);
  void stop(EntityId chaser);
  // Updates the chases of bodies that have moved or gone. Call it after anything that moves or
  // removes bodies.
  void hear_news();
  void world_changed(MapId map, const Box& box);
  void step(std::size_t node_budget);

  bool at_rest() const { return active_.empty(); }
  std::uint64_t hash() const;
  void save(PhysicsSnapshot& snapshot) const;
  // After the snapshot's bodies have been added.
  void restore(const PhysicsSnapshot& snapshot);

 private:
  struct Chase : ChaseRow {
    Slot slot = 0;
  };

  Body body_of(EntityId id) const;
  void invalidate(Chase& chase);
  void leave_queue(Chase& chase);
  void watch(const Chase& chase);
  void show_waypoint(const Chase& chase);

  void update(Chase& chase);
  void follow_path(Chase& chase, const Body& chaser);
  void run_searches(std::size_t budget);
  void adopt_path(Chase& chase, const PathSearch& search);

  const World& world_;
  Bodies& bodies_;
  std::map<EntityId, Chase> chases_;
  RunningDigest<EntityId> chases_digest_;
  // Target first, then chaser.
  std::set<std::pair<EntityId, EntityId>> by_target_;
  // Includes every chase that an update would change.
  std::set<EntityId> active_;
  std::deque<EntityId> queue_;
  std::optional<PathSearch> search_;
  // The region of each chase that is not outdated, by the chaser's slot.
  BoxIndex regions_;
};

}  // namespace cindertide
