// Gas that has met a flame, and the blasts that follow. Internal to sim/tick.
#pragma once

#include <cstddef>
#include <deque>
#include <set>

#include "sim/tick/contact.h"
#include "sim/tick/elements.h"

namespace cindertide {

class Explosions {
 public:
  // The delay from one blast to those that it sets off.
  static constexpr std::uint64_t kChainTicks = 6;
  // Past this many, a cell is not primed. It is primed later if it still touches a flame.
  static constexpr std::size_t kMaxPrimed = 65536;

  Explosions(Elements& elements, std::size_t max_per_tick)
      : elements_(elements), roles_(elements.world.catalog()), max_per_tick_(max_per_tick) {}

  // Schedules the cell to explode no sooner than `when`, if it is then still explosive.
  void prime(MapId map, BlockPos pos, Tick when);
  void step();
  // The cell, which must be explosive, goes off at once. What it lights is `fire`, or a new one.
  void explode(MapId map, BlockPos centre, const std::optional<FireHeader>& fire = {});
  std::vector<PrimedRow> save() const { return {primed_.begin(), primed_.end()}; }
  // A hash of the primed cells, with their times and their order.
  std::uint64_t digest() const;
  bool idle() const { return primed_.empty(); }

 private:
  struct Charge {
    MapId map{};
    BlockPos pos;

    friend auto operator<=>(const Charge&, const Charge&) = default;
  };
  struct Blast;

  bool strike(Blast& blast, BlockPos pos);

  Elements& elements_;
  FluidRoles roles_;
  std::size_t max_per_tick_;
  // In the order primed.
  std::deque<PrimedRow> primed_;
  // The sum of a hash of each two neighbours in `primed_`. No cell is there twice, so these pairs
  // fix the order, and the sum can be kept up at both ends.
  std::uint64_t pairs_digest_ = 0;
  std::set<Charge> is_primed_;
};

}  // namespace cindertide
