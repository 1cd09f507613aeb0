// The valley around the spawn, which is the same for every seed: a river, a dam, a village and a
// gas cave. Positions are relative to the middle of the map. config/demo.scene depends on them.
#pragma once

#include "sim/generator/site.h"

namespace cindertide::terrain {

// The valley is unmixed out to the first of these distances, and has faded into the wilds by the
// second.
inline constexpr double kValleyCore = 112;
inline constexpr double kValleyReach = 200;

// The z of each of these is the height of the ground there.
inline constexpr BlockPos kSpawn{0, 0, 47};
inline constexpr BlockPos kVillage{2, 62, 48};
inline constexpr BlockPos kGasCave{34, -8, 48};
// The foot of the dam's gate.
inline constexpr BlockPos kDam{44, -50, 46};
inline constexpr int kReservoirLevel = 56;
// The one cell that feeds the river.
inline constexpr BlockPos kSpring{66, 24, 60};

Site valley_site(int x, int y);
// Adds what a height of ground cannot describe.
void build_landmarks(Draft& draft);

}  // namespace cindertide::terrain
