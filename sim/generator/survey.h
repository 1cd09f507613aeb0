// The sites of one column and of a margin around it, with the valley and the wilds joined.
#pragma once

#include <cstdint>
#include <vector>

#include "sim/generator/site.h"

namespace cindertide::terrain {

// How far a tree's crown may reach from its trunk.
inline constexpr int kCrownReach = 3;

class Survey {
 public:
  Survey(std::uint64_t seed, const Box& column);

  // Within kCrownReach of the column. Its cover is decided, and if it is dry it is as high as any
  // water beside it.
  const Site& at(int x, int y) const { return sites_[index_of(x, y)]; }

 private:
  static constexpr int kMargin = kCrownReach + 1;
  static constexpr int kEdge = kChunkEdge + (2 * kMargin);

  int index_of(int x, int y) const { return ((y - area_.low.y) * kEdge) + x - area_.low.x; }

  Box area_;
  std::vector<Site> sites_;
};

}  // namespace cindertide::terrain
