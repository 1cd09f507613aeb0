// A cell as errors name it. Internal to sim/tick.
#pragma once

#include <string>

#include "sim/core/coords.h"

namespace cindertide {

inline std::string describe(BlockPos pos) {
  return std::to_string(pos.x) + " " + std::to_string(pos.y) + " " + std::to_string(pos.z);
}

}  // namespace cindertide
