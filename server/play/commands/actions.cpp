#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "server/base/text.h"
#include "server/play/commands/commands.h"
#include "server/play/commands/import_progress.h"
#include "server/play/import/import.h"
#include "server/world/game/game.h"
#include "server/world/game/roster.h"
#include "server/world/game/watchers.h"

namespace cindertide::handler {
namespace {

// The reply is {key: that part of the outcome}.
template <typename Part>
Result<Json> report(const Call& call, const Command& command, const char* key,
                    Part Outcome::* part) {
  const auto outcome = perform(call, command);
  if (!outcome) return outcome.error();
  return Json{{key, (*outcome).*part}};
}

template <typename T>
Result<Json> acknowledge(const Result<T>& done) {
  if (!done) return done.error();
  return Json{{"ok", true}};
}

Result<ImportOptions> import_options(const Arguments& arguments, const Catalog& catalog) {
  ImportOptions options{.as = arguments.find<Substance>("as"),
                        .frame = arguments.find_integer("frame"),
                        .height = arguments.find_integer("height"),
                        .water = arguments.find_integer("water")};
  if (const auto text = arguments.find<std::string>("palette")) {
    auto palette = parse_palette_choices(*text, catalog);
    if (!palette) return palette.error();
    options.palette = *std::move(palette);
  }
  if (const auto text = arguments.find<std::string>("encoding")) {
    const auto encoding = parse_height_encoding(*text);
    if (!encoding) return encoding.error();
    options.encoding = *encoding;
  }
  return options;
}

Json import_reply(const Import& done, const Catalog& catalog) {
  Json reply{{"cells", done.cells}, {"size", {done.size.x, done.size.y, done.size.z}}};
  for (const auto& [index, colour, substance] : done.colours) {
    const bool is_fluid = substance.fluid && substance.block == kAir;
    reply["colours"].push_back(Json{
        {"index", index},
        {"colour", fmt::format("#{:06x}", colour)},
        {"became", is_fluid ? catalog[*substance.fluid].name : catalog[substance.block].name}});
  }
  if (const auto& range = done.elevation) {
    reply["elevation"] = {range->lowest_metres, range->highest_metres};
  }
  return reply;
}

// Ticks while `wanted`, at most `most` times, and says how many times it did.
template <typename Wanted>
Result<std::int64_t> advance(const Call& call, std::int64_t most, Wanted wanted) {
  if (call.options.tick == nullptr)
    return Error{"time moves by itself under serve; this is for exec"};
  std::int64_t ticks = 0;
  for (; ticks < most && wanted() && !call.options.stopping(); ++ticks)
    call.options.tick(call.game);
  return ticks;
}

}  // namespace

// It is urgent, so that a command takes effect before its reply, for watchers too.
Result<Outcome> perform(const Call& call, const Command& command) {
  return call.game.submit(command,
                          {call.options.author, call.options.pins ? Pin::kYes : Pin::kNo, true});
}

Result<Json> fill(const Call& call) {
  const Arguments& given = call.arguments;
  return report(call, command::Fill{given.map().id, given.box(), given.get<Substance>("MATERIAL")},
                "cells", &Outcome::count);
}

Result<Json> slope(const Call& call) {
  const Arguments& given = call.arguments;
  const Slope gradient{given.get<double>("GRAD_X"), given.get<double>("GRAD_Y")};
  return acknowledge(perform(call, command::SetSlope{given.map().id, given.block(), gradient}));
}

Result<Json> pour(const Call& call) {
  const Arguments& given = call.arguments;
  const command::Pour pour{given.map().id, given.block(), given.get<FluidTypeId>("FLUID"),
                           given.find_integer<std::uint8_t>("AMOUNT").value_or(kFullAmount)};
  const auto outcome = perform(call, pour);
  if (!outcome) return outcome.error();
  return Json{{"amount", call.game.world().fluid_at(pour.map, pour.pos).amount}};
}

Result<Json> import(const Call& call) {
  const Arguments& given = call.arguments;
  const Catalog& catalog = call.game.world().catalog();
  auto options = import_options(given, catalog);
  if (!options) return options.error();
  options->progress =
      import_progress(given.get<std::filesystem::path>("FILE").filename(), call.options.stopping);
  auto model = import_file(given.get<std::filesystem::path>("FILE"), catalog, given.map(),
                           given.block(), *options);
  if (!model) return model.error();
  const auto outcome =
      perform(call, command::Paint{std::make_shared<const Stamp>(std::move(model->stamp))});
  if (!outcome) return outcome.error();
  return import_reply(*model, catalog);
}

Result<Json> load(const Call& call) {
  return report(call, command::Load{call.arguments.map().id, call.arguments.box()}, "columns",
                &Outcome::count);
}

Result<Json> unload(const Call& call) {
  return report(call, command::Unload{call.arguments.map().id, call.arguments.box()}, "columns",
                &Outcome::count);
}

Result<Json> ignite(const Call& call) {
  const Arguments& given = call.arguments;
  command::Ignite ignite{given.map().id, given.integer("X"), given.integer("Y"),
                         given.find_integer("Z"), given.find_integer<std::uint32_t>("seed")};
  if (const auto share = given.find<double>("intensity")) {
    if (*share == 0) return Error{"intensity must be above 0"};
    ignite.intensity = static_cast<std::uint8_t>(std::max(1L, std::lround(*share * UINT8_MAX)));
  }
  return report(call, ignite, "fire", &Outcome::fire);
}

Result<Json> spawn(const Call& call) {
  const Arguments& given = call.arguments;
  const Vec3 feet{given.get<double>("X"), given.get<double>("Y"), given.get<double>("Z")};
  return report(call, command::Spawn{given.get<EntityKindId>("KIND"), given.map().id, feet},
                "entity", &Outcome::entity);
}

Result<Json> despawn(const Call& call) {
  return acknowledge(perform(call, command::Despawn{call.arguments.integer<EntityId>("ID")}));
}

Result<Json> push(const Call& call) {
  const Arguments& given = call.arguments;
  const Vec3 velocity{given.get<double>("VX"), given.get<double>("VY"), given.get<double>("VZ")};
  return acknowledge(perform(call, command::Push{given.integer<EntityId>("ID"), velocity}));
}

Result<Json> target(const Call& call) {
  command::SetTarget chase{call.arguments.integer<EntityId>("ID")};
  const auto other = call.arguments.get<std::string>("OTHER_ID");
  if (const auto id = parse_integer(other); id && std::in_range<std::uint32_t>(*id)) {
    chase.target = static_cast<EntityId>(*id);
  } else if (!equal_ignoring_case(other, "none")) {
    return Error{"OTHER_ID must be an entity's id or none, not " + in_quotes(other)};
  }
  if (const auto* player = call.game.roster().find(chase.id); player != nullptr && chase.target) {
    return Error{"entity " + std::to_string(raw(chase.id)) + " is the player " +
                 in_quotes(player->name) + ", and a player cannot be made to chase"};
  }
  return acknowledge(perform(call, chase));
}

Result<Json> tick(const Call& call) {
  const auto ticks = advance(call, call.arguments.get<std::int64_t>("N"), [] { return true; });
  if (!ticks) return ticks.error();
  return Json{{"tick", call.game.simulation().tick()}};
}

Result<Json> settle(const Call& call) {
  const Simulation& simulation = call.game.simulation();
  const auto ticks =
      advance(call, call.arguments.get<std::int64_t>("MAX"), [&] { return !simulation.at_rest(); });
  if (!ticks) return ticks.error();
  return Json{{"ticks", *ticks}, {"asleep", simulation.at_rest()}};
}

Result<Json> watch(const Call& call) {
  const command::Load load{call.arguments.map().id, call.arguments.box()};
  auto dump = call.game.watchers().prepare(call.arguments.find<std::filesystem::path>("dump"));
  if (!dump) return dump.error();
  if (const auto loaded = perform(call, load); !loaded) return loaded.error();
  std::vector<ColumnAddress> columns;
  for_each_column(load.map, load.area, [&](ColumnAddress column) { columns.push_back(column); });
  return Json{{"watcher", call.game.watchers().add(std::move(columns), *std::move(dump))}};
}

Result<Json> unwatch(const Call& call) {
  return acknowledge(call.game.watchers().remove(call.arguments.integer<WatcherId>("ID")));
}

}  // namespace cindertide::handler
