#include "server/world/replication/damage_reporter.h"

namespace cindertide {
namespace {

constexpr int kReportTicks = kTicksPerSecond / 2;

}  // namespace

void DamageReporter::report(std::span<const Damage> blows) {
  for (const Damage& blow : blows) {
    if (blow.fatal) {
      for (auto sum = sums_.lower_bound({blow.body, {}});
           sum != sums_.end() && sum->second.body == blow.body; sum = sums_.erase(sum)) {
        tell(sum->second);
      }
    }
    if (blow.fatal || blow.cause == DamageCause::kFall || blow.cause == DamageCause::kBlast) {
      tell(blow);
    } else if (witnesses(blow) != nullptr) {
      Damage& sum = sums_[{blow.body, blow.cause}];
      const double earlier = std::exchange(sum, blow).amount;
      sum.amount += earlier;
    }
  }
  if (sums_.empty() || audience_.tick() < next_report_) return;
  for (const auto& [key, sum] : sums_) tell(sum);
  sums_.clear();
  next_report_ = audience_.tick() + kReportTicks;
}

const ViewedColumn* DamageReporter::witnesses(const Damage& damage) const {
  return audience_.find_held(column_of(damage.map, block_of(damage.position)));
}

void DamageReporter::tell(const Damage& damage) {
  if (const ViewedColumn* column = witnesses(damage)) {
    audience_.tell_holders(*column, encode(damage));
    audience_.reset_laggards();
  }
}

}  // namespace cindertide
