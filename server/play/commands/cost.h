// The parts of the costs that commands state, in Lua instructions.
#pragma once

#include "server/play/commands/commands.h"

namespace cindertide {

inline constexpr std::int64_t kColumnLoadCost = 20'000;
inline constexpr std::int64_t kCostPerLoadedColumn = 10;
inline constexpr std::int64_t kCostPerChunkSearched = 2;
inline constexpr std::int64_t kCostPerListedRow = 100;
inline constexpr std::int64_t kFlamesPerInstruction = 4;
inline constexpr std::int64_t kRegionsPerInstruction = 8;

// Set so that at the default budget, a looping script is stopped before it fills a player's queue.
constexpr std::int64_t send_cost(std::size_t bytes, std::size_t players) {
  return static_cast<std::int64_t>(bytes + (players * (20 + (bytes / 4))));
}

// How many chunks, or columns, a box touches.
std::int64_t chunks_in(const Box& box);
std::int64_t columns_in(const Box& box);
std::int64_t loaded_columns_in(const Call& call, const Box& box);
std::int64_t region_count(const Call& call);

// For a command whose work does not grow with the world or with its arguments.
inline Cost flat_cost(const Call& /*call*/) { return {}; }
// For looking through all players, or all flames.
Cost player_search_cost(const Call& call);
Cost flame_search_cost(const Call& call);
// These three are for the call's box. A watcher is sent every column, so it pays as if for loading.
Cost box_read_cost(const Call& call, std::int64_t regions_per_column);
Cost box_write_cost(const Call& call);
Cost box_watch_cost(const Call& call);
// For writing at the call's X and Y, which are a block's or a point's.
Cost block_write_cost(const Call& call);
Cost point_write_cost(const Call& call);

}  // namespace cindertide
