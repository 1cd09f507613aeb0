// Tells viewers of harm to bodies. Fire and fluid hurt on every tick, so theirs is told in sums.
#pragma once

#include <map>
#include <span>
#include <utility>

#include "server/world/replication/audience.h"

namespace cindertide {

class DamageReporter {
 public:
  explicit DamageReporter(Audience& audience) : audience_(audience) {}

  void report(std::span<const Damage> blows);

 private:
  const ViewedColumn* witnesses(const Damage& damage) const;
  void tell(const Damage& damage);

  Audience& audience_;
  std::map<std::pair<EntityId, DamageCause>, Damage> sums_;
  Tick next_report_{};
};

}  // namespace cindertide
