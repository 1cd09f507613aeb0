// What bodies may know of the world besides its cells: its flames and its protected regions.
#pragma once

#include <algorithm>
#include <functional>
#include <vector>

#include "sim/motion/collision.h"

namespace cindertide {

// The boxes of the protected regions that touch a box.
using RegionBoxes = std::function<std::vector<Box>(MapId, const Box&)>;

// A null function stands for no flames, or no regions.
struct Environment {
  const World& world;
  IsBurning is_burning;
  RegionBoxes region_boxes;

  // The regions that touch `within`, less those that a body with its feet there is in.
  std::vector<Box> other_regions(MapId map, const Vec3& feet, const Box& within) const {
    if (!region_boxes) return {};
    std::vector<Box> boxes = region_boxes(map, within);
    std::erase_if(boxes, [&](const Box& box) { return box.contains(feet_cell(feet)); });
    return boxes;
  }
};

inline bool touches_any(const std::vector<Box>& boxes, const Box& cells) {
  return std::ranges::any_of(boxes, [&](const Box& box) { return !box.clipped(cells).empty(); });
}

}  // namespace cindertide
