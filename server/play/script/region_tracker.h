// Notices bodies that enter and leave protected regions, and a script's own zones.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "server/play/script/region_index.h"
#include "sim/tick/simulation.h"

namespace cindertide::script {

class RegionTracker {
 public:
  using Tell = std::function<void(EntityId, const std::string& region, bool entered)>;

  // Only the bodies that changed are looked at, and those where a region came or went. One that
  // was removed causes no exit event.
  void update(const Simulation& simulation, const RegionIndex& zones, const BodyChanges& changes,
              const Tell& tell);
  // Has the next update look at these bodies, as when a zone is added or removed around them.
  void check_again(const std::vector<Body>& bodies);
  // Drops what is known of the bodies, for when the script has no enter or exit hook.
  void forget_bodies();

 private:
  // In order, with no repeats.
  using Names = std::vector<std::string>;

  void copy_protected(const Simulation& simulation);
  void check(const Simulation& simulation, const RegionIndex& zones, EntityId id, const Tell& tell);

  RegionIndex protected_;
  // Of the simulation's regions, when they were copied.
  std::optional<std::uint64_t> revision_;
  Tick updated_{};
  std::set<EntityId> to_check_;
  HashMap<EntityId, Names> inside_;
};

}  // namespace cindertide::script
