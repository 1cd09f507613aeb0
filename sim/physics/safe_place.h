// Where a body that joins or respawns is put, so that it comes to no harm.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "sim/motion/body.h"
#include "sim/physics/environment.h"

namespace cindertide {

// In blocks along x and y, and in cells read.
inline constexpr int kSafePlaceRadius = 64;
inline constexpr std::int64_t kSafePlaceWork = std::int64_t{1} << 21;

// What to do if no safe place can be reached through open cells.
enum class IfWalledIn : std::uint8_t { kGiveUp, kTakeOpenGround };

// `feet` itself if a body there is free, and neither falls far nor meets harmful fluid or a flame.
// Else a near place in loaded land of which that holds, in no region that `feet` is not in. A body
// that overlaps blocks first comes out of them, through none at or above `ceiling`.
std::optional<Vec3> safe_place(const Environment& environment, MapId map, const EntityKind& kind,
                               const Vec3& feet, std::int32_t ceiling, IfWalledIn if_walled_in);

// Gives what safe_place does with kTakeOpenGround. Players share a home, so it keeps an answer
// until the world changes near it, and a crowd that joins or respawns costs one search.
class SafeHomes {
 public:
  std::optional<Vec3> find(const Environment& environment, MapId map, const EntityKind& kind,
                           const Vec3& home, std::int32_t ceiling);
  // It must hear of every change before the next find(), except of a flame that goes out.
  void world_changed(MapId map, const Box& box);
  void forget() { answers_.clear(); }

 private:
  struct Answer {
    MapId map{};
    const EntityKind* kind = nullptr;
    Vec3 home;
    std::int32_t ceiling = 0;
    // Those that the search met.
    std::vector<BlockPos> flames;
    std::optional<Vec3> place;
  };

  // The oldest first.
  std::vector<Answer> answers_;
};

}  // namespace cindertide
