#include <cmath>
#include <nlohmann/json.hpp>

#include "server/base/text.h"
#include "server/play/commands/commands.h"
#include "server/play/commands/own_commands.h"
#include "server/play/picture/picture.h"
#include "server/play/transfer/transfers.h"
#include "server/world/game/game.h"
#include "server/world/game/roster.h"
#include "server/world/game/watchers.h"
#include "server/world/store/store.h"

namespace cindertide::handler {
namespace {

Json triple(Vec3 vector) { return {vector.x, vector.y, vector.z}; }

Json ledger_of(const Simulation& simulation) {
  const std::vector<FluidBalance> balances = simulation.ledger();
  Json ledger = Json::object();
  for (std::size_t i = 0; i < balances.size(); ++i) {
    const FluidBalance& balance = balances[i];
    if (balance == FluidBalance{}) continue;
    ledger[simulation.world().catalog().fluids[i].name] = {{"present", balance.present},
                                                           {"queued", balance.queued},
                                                           {"added", balance.added},
                                                           {"removed", balance.removed}};
  }
  return ledger;
}

std::string help_for(const CommandSpec& command) {
  return usage_of(command).append("\n    ").append(command.summary);
}

std::string help_for(const OwnCommand& command) {
  return command.usage + "\n    " + command.summary;
}

// What a parameter's name leaves unsaid.
std::string choices_for(const Parameter& parameter, const Catalog& catalog) {
  std::string choices;
  const auto add = [&](const auto& entries) {
    for (const auto& entry : entries)
      choices.append(choices.empty() ? "" : ", ").append(entry.name);
  };
  if (parameter.type == ValueType::kSubstance) add(catalog.materials);
  if (parameter.type == ValueType::kSubstance || parameter.type == ValueType::kFluid)
    add(catalog.fluids);
  if (parameter.type == ValueType::kEntityKind) add(catalog.entity_kinds);
  if (parameter.least == parameter.most || parameter.most == kAnySize) return choices;
  return std::to_string(parameter.least) + " to " + std::to_string(parameter.most);
}

Json help_on_all(Game& game) {
  std::string text;
  for (const CommandSpec& command : command_table()) {
    if (!find_own_command(game, command.name)) text.append(help_for(command)).append("\n");
  }
  if (const GameScript* script = game.script()) {
    for (const OwnCommand& own : script->commands()) text.append(help_for(own)).append("\n");
  }
  text +=
      "Positions are in blocks, and z is up. Every command takes map=N. # starts a comment.\n"
      "help COMMAND gives the values that a command accepts.";
  return {{"text", text}};
}

}  // namespace

Result<Json> cell(const Call& call) {
  const World& world = call.game.world();
  const MapId map = call.arguments.map().id;
  const BlockPos pos = call.arguments.block();
  const auto block = world.block_at(map, pos);
  const FluidCell fluid = world.fluid_at(map, pos);
  Json reply{{"block", block ? Json(world.catalog()[*block].name) : Json()},
             {"fluid", fluid.amount > 0 ? Json(world.catalog()[fluid.kind].name) : Json()},
             {"amount", fluid.amount},
             {"fire", 0},
             {"loaded", block.has_value()}};
  if (const auto flame = call.game.simulation().fires().flame_at(map, pos)) {
    reply["fire"] = std::round(flame->intensity * 1000.0 / UINT8_MAX) / 1000;
    reply["fire_id"] = flame->fire;
  }
  return reply;
}

Result<Json> count(const Call& call) {
  const Arguments& given = call.arguments;
  const auto found =
      call.game.simulation().count(given.map().id, given.box(), given.get<Substance>("MATERIAL"));
  if (!found) return found.error();
  return Json{{"cells", found->cells}, {"volume", found->volume}};
}

Result<Json> floor(const Call& call) {
  const MapSpec& map = call.arguments.map();
  const auto x = call.arguments.get<double>("X");
  const auto y = call.arguments.get<double>("Y");
  const auto z = call.arguments.find<double>("Z");
  if (!map.bounds().contains(block_of({x, y, 0}))) {
    return Error{"the point is off the map, where X and Y are from 0 to under " +
                 std::to_string(map.size)};
  }
  if (z && *z < 0) return Error{"Z is below the map, whose bottom is at 0"};
  const auto height = floor_height(call.game.world(), map.id, x, y, z);
  return Json{{"floor", height ? Json(*height) : Json()}, {"loaded", height.has_value()}};
}

Result<Json> entity(const Call& call) {
  const auto id = call.arguments.integer<EntityId>("ID");
  const auto body = call.game.simulation().physics().find(id);
  if (!body) return Error{"there is no entity " + std::to_string(raw(id))};
  return Json{{"kind", call.game.world().catalog()[body->kind].name},
              {"map", body->map},
              {"position", triple(body->position)},
              {"velocity", triple(body->velocity)},
              {"supported", body->supported},
              {"asleep", body->asleep},
              {"health", body->health}};
}

Result<Json> watcher(const Call& call) {
  const auto report = call.game.watchers().report(call.arguments.integer<WatcherId>("ID"));
  if (!report) return report.error();
  Json reply{
      {"in_sync", !report->difference}, {"repairs", report->repairs}, {"bytes", report->bytes}};
  if (report->difference) reply["difference"] = *report->difference;
  if (report->dump_failure) reply["dump_error"] = report->dump_failure->message;
  return reply;
}

Result<Json> status(const Call& call) {
  const Simulation& simulation = call.game.simulation();
  const TickSummary times = call.game.stats().ticks.summary();
  const FluidQueueStats queue = simulation.queue_stats();
  Json reply{{"tick", simulation.tick()},
             {"hash", hash_text(simulation.hash())},
             {"loaded_columns", simulation.world().column_count()},
             {"awake_chunks", simulation.awake_chunks()},
             {"bodies", simulation.physics().body_count()},
             {"awake_bodies", simulation.physics().awake_count()},
             {"fires", simulation.fires().fires().size()},
             {"burning_cells", simulation.fires().burning_cells()},
             {"players", call.game.roster().connected()},
             {"tick_ms", {{"p50", times.p50_ms}, {"p99", times.p99_ms}, {"max", times.max_ms}}},
             {"queue",
              {{"pending", queue.pending},
               {"buffered", queue.buffered},
               {"applied_peak", queue.applied_peak},
               {"applied_chunk_peak", queue.applied_chunk_peak}}},
             {"ledger", ledger_of(simulation)}};
  if (const Store* store = call.game.store()) reply["store"] = store_status(store->counters());
  if (call.options.net_counts) reply["net"] = call.options.net_counts();
  if (const GameScript* script = call.game.script()) reply["script"] = script->counts();
  if (const Transfers* transfers = call.game.transfers()) reply["transfers"] = transfers->counts();
  return reply;
}

Result<Json> picture(const Call& call) {
  const Arguments& given = call.arguments;
  const Simulation& simulation = call.game.simulation();
  const PictureOptions options{given.map().id, given.box(), given.find_integer("cut"),
                               given.find_integer("scale")};
  const auto size =
      write_picture(simulation.world(), simulation.fires(), simulation.physics().bodies(), options,
                    given.get<std::filesystem::path>("FILE"));
  if (!size) return size.error();
  return Json{{"width", size->width}, {"height", size->height}};
}

Result<Json> help(const Call& call) {
  const auto name = call.arguments.find<std::string>("COMMAND");
  if (!name) return help_on_all(call.game);
  if (const auto own = find_own_command(call.game, *name)) {
    return Json{{"usage", own->usage}, {"text", help_for(*own)}};
  }
  const auto found = find_command(call.game, *name);
  if (!found) return found.error();
  const CommandSpec& command = **found;
  std::string text = help_for(command);
  for (const Parameter& parameter : command.parameters) {
    const std::string choices = choices_for(parameter, call.game.world().catalog());
    if (!choices.empty()) text.append("\n    ").append(parameter.name).append(": ").append(choices);
  }
  return Json{{"usage", usage_of(command)}, {"text", text}};
}

}  // namespace cindertide::handler
