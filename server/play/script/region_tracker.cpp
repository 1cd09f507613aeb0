#include "server/play/script/region_tracker.h"

#include <algorithm>
#include <utility>

namespace cindertide::script {

void RegionTracker::update(const Simulation& simulation, const RegionIndex& zones,
                           const BodyChanges& changes, const Tell& tell) {
  // A copy passes over all regions, so a run of commands that move no body shares one.
  const bool is_new_tick = std::exchange(updated_, simulation.tick()) != simulation.tick();
  const bool is_needed =
      is_new_tick || !revision_ || !changes.changed.empty() || !to_check_.empty();
  if (is_needed && revision_ != simulation.protection().revision()) copy_protected(simulation);
  for (const EntityId id : changes.removed) inside_.erase(id);
  for (const EntityId id : changes.changed) check(simulation, zones, id, tell);
  for (const EntityId id : std::exchange(to_check_, {})) check(simulation, zones, id, tell);
}

void RegionTracker::check_again(const std::vector<Body>& bodies) {
  for (const Body& body : bodies) to_check_.insert(body.id);
}

void RegionTracker::forget_bodies() {
  inside_.clear();
  to_check_.clear();
}

// Both lists are in order of name, so one pass finds what differs.
void RegionTracker::copy_protected(const Simulation& simulation) {
  const bool is_first = !std::exchange(revision_, simulation.protection().revision());
  const auto disturb = [&](const Place& place) {
    if (!is_first) check_again(simulation.physics().bodies_touching(place.map, place.box));
  };
  auto copy = protected_.places().begin();
  const auto end = protected_.places().end();
  const auto drop_copy = [&] {
    const auto [name, place] = *copy++;
    disturb(place);
    protected_.erase(name);
  };
  for (const auto& [name, region] : simulation.protection().regions()) {
    const Place place{region.map, region.box};
    while (copy != end && (copy->first < name || (copy->first == name && copy->second != place))) {
      drop_copy();
    }
    if (copy != end && copy->first == name) {
      ++copy;
    } else {
      disturb(place);
      protected_.set(name, place);
    }
  }
  while (copy != end) drop_copy();
}

void RegionTracker::check(const Simulation& simulation, const RegionIndex& zones, EntityId id,
                          const Tell& tell) {
  const std::optional<Body> body = simulation.physics().find(id);
  if (!body) return;
  Names now;
  protected_.find_names(body->map, block_of(body->position), now);
  zones.find_names(body->map, block_of(body->position), now);
  if (now.empty() && !inside_.contains(id)) return;
  std::ranges::sort(now);
  now.erase(std::unique(now.begin(), now.end()), now.end());
  Names& before = inside_[id];
  for (const std::string& name : before) {
    if (!std::ranges::binary_search(now, name)) tell(id, name, false);
  }
  for (const std::string& name : now) {
    if (!std::ranges::binary_search(before, name)) tell(id, name, true);
  }
  before = std::move(now);
  if (before.empty()) inside_.erase(id);
}

}  // namespace cindertide::script
