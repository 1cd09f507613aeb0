#include <nlohmann/json.hpp>

#include "server/play/commands/commands.h"
#include "server/play/commands/naming.h"
#include "server/world/game/history.h"
#include "server/world/game/roster.h"

namespace cindertide::handler {
namespace {

constexpr std::size_t kUsualHistoryRows = 10;

Result<Json> count_cells(const Call& call, const Command& command) {
  const Result<Outcome> outcome = perform(call, command);
  if (!outcome) return outcome.error();
  return Json{{"cells", outcome->count}};
}

// On the top block, wherever that turns out to be once the land is loaded.
Result<double> ground_height(Game& game, MapId map, Vec3 place) {
  const BlockPos pos = block_of(place);
  const bool was_loaded = game.world().find_column(column_of(map, pos)) != nullptr;
  if (const auto loaded = game.submit(command::Load{map, Box::of(pos)}); !loaded)
    return loaded.error();
  if (const auto top = game.world().top_block(map, pos.x, pos.y)) return top->z + 1.0;
  if (!was_loaded) std::ignore = game.submit(command::Unload{map, Box::of(pos)});
  return Error{"there is no block to stand on there, so give Z"};
}

}  // namespace

Result<Json> extinguish(const Call& call) {
  const Arguments& given = call.arguments;
  if (given.find_integer("X0") && !given.find_integer("Z1")) {
    return Error{"give all six numbers of a box, or none for the whole map"};
  }
  const Box box = given.find_integer("X0") ? given.box() : given.map().bounds();
  return count_cells(call, command::Extinguish{given.map().id, box});
}

Result<Json> drain(const Call& call) {
  const Arguments& given = call.arguments;
  return count_cells(call,
                     command::Drain{given.map().id, given.box(), given.find<FluidTypeId>("FLUID")});
}

Result<Json> teleport(const Call& call) {
  const Arguments& given = call.arguments;
  const Result<EntityId> body = name_body(call, given.get<std::string>("PLAYER"));
  if (!body) return body.error();
  Vec3 feet{given.get<double>("X"), given.get<double>("Y"), 0};
  const std::optional<double> z = given.find<double>("Z");
  const Result<double> height = z ? *z : ground_height(call.game, given.map().id, feet);
  if (!height) return height.error();
  feet.z = *height;
  const command::Teleport teleport{*body, given.map().id, feet};
  // A player's own view keeps the land loaded, and lets it go again.
  const bool is_player = call.game.roster().find(*body) != nullptr;
  const Result<Outcome> moved =
      is_player ? call.game.submit(teleport, {.is_urgent = true}) : perform(call, teleport);
  if (!moved) return moved.error();
  return Json{{"entity", *body}, {"position", {feet.x, feet.y, feet.z}}};
}

Result<Json> history(const Call& call) {
  const Arguments& given = call.arguments;
  const std::size_t most = given.find_integer<std::size_t>("limit").value_or(kUsualHistoryRows);
  Json rows = Json::array();
  for (const HistoryEntry& entry : call.game.history().at(given.map().id, given.block(), most)) {
    Json row{{"tick", entry.tick}, {"by", entry.author.source}};
    if (!entry.author.name.empty()) row["name"] = entry.author.name;
    if (!entry.author.identity.empty()) row["identity"] = entry.author.identity;
    row["action"] = entry.action;
    if (!entry.substance.empty()) row["material"] = entry.substance;
    rows.push_back(std::move(row));
  }
  return Json{{"history", std::move(rows)}};
}

}  // namespace cindertide::handler
