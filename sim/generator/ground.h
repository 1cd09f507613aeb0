// Turns surveyed sites into cells: rock, soil, water, caves and trees.
#pragma once

#include <cstdint>

#include "sim/generator/survey.h"

namespace cindertide::terrain {

void lay_ground(Draft& draft, const Survey& survey, std::uint64_t seed);

}  // namespace cindertide::terrain
