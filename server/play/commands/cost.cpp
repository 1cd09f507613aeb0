#include "server/play/commands/cost.h"

#include <algorithm>

#include "server/world/game/game.h"
#include "server/world/game/roster.h"

namespace cindertide {
namespace {

constexpr std::int64_t kRowsPerInstruction = 2;
constexpr std::int64_t kCostPerNameCompared = 4;

// A box that is too large or off the map costs nothing, so that the command can say what is wrong.
bool is_valid_box(const Call& call, const Box& box) {
  return static_cast<bool>(call.game.simulation().check_box(call.arguments.map().id, box));
}

// Cells are handled a chunk's row at a time, so a box that is thin in x costs as a wider one.
std::int64_t rows_in(const Box& box) {
  return columns_in({box.low, {box.high.x, box.low.y, box.low.z}}) * (box.high.y - box.low.y + 1) *
         (box.high.z - box.low.z + 1);
}

// The column is generated to look at the cell, even if the command then fails.
Cost cell_write_cost(const Call& call, BlockPos cell) {
  if (!is_valid_box(call, Box::of(cell)) || loaded_columns_in(call, Box::of(cell)) > 0) return {};
  return {kColumnLoadCost, true};
}

}  // namespace

std::int64_t chunks_in(const Box& box) {
  if (box.empty()) return 0;
  const ChunkAddress low = chunk_of({}, box.low);
  const ChunkAddress high = chunk_of({}, box.high);
  return Box{{low.x, low.y, low.z}, {high.x, high.y, high.z}}.cells();
}

std::int64_t columns_in(const Box& box) {
  return chunks_in({box.low, {box.high.x, box.high.y, box.low.z}});
}

std::int64_t loaded_columns_in(const Call& call, const Box& box) {
  std::int64_t loaded = 0;
  for_each_column(call.arguments.map().id, box, [&](ColumnAddress column) {
    loaded += call.game.world().find_column(column) != nullptr ? 1 : 0;
  });
  return loaded;
}

std::int64_t region_count(const Call& call) {
  return std::ssize(call.game.simulation().protection().regions());
}

Cost player_search_cost(const Call& call) {
  return {std::ssize(call.game.roster().entries()) * kCostPerNameCompared};
}

Cost flame_search_cost(const Call& call) {
  const auto& fires = call.game.simulation().fires();
  return {std::ssize(fires.fires()) +
          (static_cast<std::int64_t>(fires.burning_cells()) / kFlamesPerInstruction)};
}

Cost box_read_cost(const Call& call, std::int64_t regions_per_column) {
  const Box box = call.arguments.box();
  if (!is_valid_box(call, box)) return {};
  const std::int64_t loaded = loaded_columns_in(call, box);
  const std::int64_t loaded_rows = loaded * kChunkEdge * (box.high.z - box.low.z + 1);
  return {(chunks_in(box) * kCostPerChunkSearched) +
          (loaded * regions_per_column / kRegionsPerInstruction) +
          (std::min(rows_in(box), loaded_rows) / kRowsPerInstruction)};
}

// It pins only if it loads. Scripts write wherever players go, and that land must unload again.
Cost box_write_cost(const Call& call) {
  const Box box = call.arguments.box();
  if (!is_valid_box(call, box)) return {};
  const std::int64_t loaded = loaded_columns_in(call, box);
  const std::int64_t missing = columns_in(box) - loaded;
  return {(rows_in(box) / kRowsPerInstruction) + (missing * kColumnLoadCost) +
              (loaded * kCostPerLoadedColumn),
          missing > 0};
}

Cost box_watch_cost(const Call& call) {
  const Box box = call.arguments.box();
  if (!is_valid_box(call, box)) return {};
  return {(rows_in(box) / kRowsPerInstruction) + (columns_in(box) * kColumnLoadCost), true};
}

Cost block_write_cost(const Call& call) {
  return cell_write_cost(call, {call.arguments.integer("X"), call.arguments.integer("Y"), 0});
}

Cost point_write_cost(const Call& call) {
  const Arguments& given = call.arguments;
  return cell_write_cost(call, block_of({given.get<double>("X"), given.get<double>("Y"), 0}));
}

}  // namespace cindertide
