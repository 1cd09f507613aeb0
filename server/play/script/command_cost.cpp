#include "server/play/script/command_cost.h"

#include <algorithm>
#include <initializer_list>

#include "server/play/script/api.h"
#include "server/world/game/roster.h"

namespace cindertide::script {
namespace {

// In instructions.
constexpr std::int64_t kRowsPerInstruction = 2;
constexpr std::int64_t kCostPerLoadedColumn = 10;
constexpr std::int64_t kColumnUnloadCost = 200;
constexpr std::int64_t kCostPerListedRow = 100;
constexpr std::int64_t kCostPerNameCompared = 4;
constexpr std::int64_t kRegionsPerInstruction = 8;
constexpr std::int64_t kCostPerOpenHistoryEntry = 10;
constexpr std::int64_t kHistoryBytesPerInstruction = 64;
constexpr std::int64_t kReportCost = 5000;

bool is_one_of(const CommandSpec& command, std::initializer_list<std::string_view> names) {
  return std::ranges::count(names, command.name) > 0;
}

bool takes(const CommandSpec& command, std::string_view parameter) {
  return std::ranges::count(command.parameters, parameter, &Parameter::name) > 0;
}

// The cell of a command that writes at one place.
std::optional<BlockPos> cell_written(const CommandSpec& command, const Arguments& arguments) {
  if (is_one_of(command, {"spawn", "teleport"})) {
    return block_of({arguments.get<double>("X"), arguments.get<double>("Y"), 0});
  }
  const auto x = std::ranges::find(command.parameters, "X", &Parameter::name);
  if (x == command.parameters.end() || x->type != ValueType::kAcross ||
      is_one_of(command, {"cell", "history"})) {
    return std::nullopt;
  }
  return BlockPos{arguments.integer("X"), arguments.integer("Y"), 0};
}

std::int64_t columns_in(const Box& box) {
  return chunks_in({box.low, {box.high.x, box.high.y, box.low.z}});
}

std::int64_t loaded_columns_in(const World& world, MapId map, const Box& box) {
  std::int64_t loaded = 0;
  for_each_column(map, box, [&](ColumnAddress column) {
    loaded += world.find_column(column) != nullptr ? 1 : 0;
  });
  return loaded;
}

// For the lists that a command reads through, whatever it finds.
std::int64_t list_cost(Game& game, const CommandSpec& command, const Arguments& arguments) {
  const Simulation& simulation = game.simulation();
  const std::int64_t players = std::ssize(game.roster().entries());
  const std::int64_t regions = std::ssize(simulation.protection().regions());
  std::int64_t cost = 0;
  if (is_one_of(command, {"status", "help"})) cost += kReportCost;
  if (command.name == "status") {
    cost += static_cast<std::int64_t>(simulation.world().column_count()) * kCostPerLoadedColumn;
  }
  if (command.name == "say") cost += send_cost(arguments.get<std::string>("TEXT").size(), players);
  if (command.name == "players") cost += players * kCostPerListedRow;
  if (command.name == "regions") cost += regions * kCostPerListedRow;
  if (command.name == "history") {
    const Records& records = game.records();
    cost += static_cast<std::int64_t>(
        (records.bytes("history") / kHistoryBytesPerInstruction) +
        (records.table("history_open").size() * kCostPerOpenHistoryEntry));
  }
  if (takes(command, "PLAYER") || takes(command, "WHO") || takes(command, "IDENTITY")) {
    cost += players * kCostPerNameCompared;
  }
  if (is_one_of(command, {"ignite", "unprotect"})) cost += regions / kRegionsPerInstruction;
  if (is_one_of(command, {"status", "extinguish", "protect"})) {
    cost += std::ssize(simulation.fires().fires()) +
            (static_cast<std::int64_t>(simulation.fires().burning_cells()) / kFlamesPerInstruction);
  }
  return cost;
}

std::int64_t box_cost(const Simulation& simulation, const CommandSpec& command, MapId map,
                      const Box& box) {
  const World& world = simulation.world();
  const std::int64_t columns = columns_in(box);
  if (command.name == "unload") {
    const auto all_loaded = static_cast<std::int64_t>(world.column_count());
    return (columns > all_loaded ? all_loaded : loaded_columns_in(world, map, box)) *
           kColumnUnloadCost;
  }
  // The command itself refuses such a box, and says why.
  if (command.name == "extinguish" || !simulation.check_box(map, box)) return 0;
  const std::int64_t loaded = loaded_columns_in(world, map, box);
  // Cells are handled a chunk's row at a time, so a box that is thin in x costs as a wider one.
  const std::int64_t height = box.high.z - box.low.z + 1;
  const std::int64_t rows = columns_in({box.low, {box.high.x, box.low.y, box.low.z}}) *
                            (box.high.y - box.low.y + 1) * height;
  if (is_one_of(command, {"count", "protect"})) {
    const std::int64_t regions =
        command.name == "protect" ? std::ssize(simulation.protection().regions()) : 0;
    return (chunks_in(box) * kCostPerChunkSearched) + (loaded * regions / kRegionsPerInstruction) +
           (std::min(rows, loaded * kChunkEdge * height) / kRowsPerInstruction);
  }
  const std::int64_t to_make = is_one_of(command, {"watch"}) ? columns : columns - loaded;
  return (rows / kRowsPerInstruction) + (to_make * kColumnLoadCost) +
         ((columns - to_make) * kCostPerLoadedColumn);
}

}  // namespace

std::int64_t cost_of(Game& game, const CommandSpec& command, const Arguments& arguments) {
  const MapId map = arguments.map().id;
  std::int64_t cost = list_cost(game, command, arguments);
  if (arguments.find_integer("X0") && arguments.find_integer("Y1")) {
    cost += box_cost(game.simulation(), command, map, arguments.box());
  }
  // The column is generated to look at the cell, even if the command then fails.
  const std::optional<BlockPos> cell = cell_written(command, arguments);
  if (cell && arguments.map().bounds().contains(*cell) &&
      game.world().find_column(column_of(map, *cell)) == nullptr) {
    cost += kColumnLoadCost;
  }
  return cost;
}

bool needs_pin(const Simulation& simulation, const CommandSpec& command,
               const Arguments& arguments) {
  if (is_one_of(command, {"load", "watch"})) return true;
  const std::optional<BlockPos> cell = cell_written(command, arguments);
  if (!cell && !arguments.find_integer("Z1")) return false;
  const MapId map = arguments.map().id;
  const Box box = cell ? Box::of(*cell) : arguments.box();
  return simulation.check_box(map, box) &&
         loaded_columns_in(simulation.world(), map, box) < columns_in(box);
}

}  // namespace cindertide::script
