#include "server/play/commands/commands.h"

#include <initializer_list>

#include "server/base/text.h"

namespace cindertide {
namespace {

using enum ValueType;
using enum Presence;
using Parameters = std::vector<Parameter>;

constexpr std::int64_t kMaxHistoryRows = 1000;
constexpr std::int64_t kMaxTicks = 1'000'000'000;

Parameters operator+(Parameters first, const Parameters& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Parameters word(std::string_view name, ValueType type, std::int64_t least = 0,
                std::int64_t most = 0) {
  return {{name, type, kRequired, least, most}};
}

Parameters with_presence(Parameters parameters, Presence presence) {
  for (Parameter& parameter : parameters) parameter.presence = presence;
  return parameters;
}

Parameters optional(Parameters parameters) {
  return with_presence(std::move(parameters), kOptional);
}
Parameters options(Parameters parameters) { return with_presence(std::move(parameters), kOption); }

Parameters numbers(std::initializer_list<std::string_view> names, std::int64_t reach) {
  Parameters parameters;
  for (const std::string_view name : names) {
    parameters.push_back({name, kNumber, kRequired, -reach, reach});
  }
  return parameters;
}

Parameters id_word() { return word("ID", kInteger, 0, UINT32_MAX); }
Parameters ground_words() { return {{"X", kAcross}, {"Y", kAcross}}; }
Parameters block_words() { return ground_words() + word("Z", kUp); }
Parameters area_words() {
  return {{"X0", kAcross}, {"Y0", kAcross}, {"X1", kAcross}, {"Y1", kAcross}};
}
Parameters box_words() {
  return {{"X0", kAcross}, {"Y0", kAcross}, {"Z0", kUp},
          {"X1", kAcross}, {"Y1", kAcross}, {"Z1", kUp}};
}

void add_world_commands(std::vector<CommandSpec>& table) {
  const Parameters import_options =
      options(word("as", kSubstance) + word("palette", kText) +
              word("frame", kInteger, 0, INT32_MAX) + word("height", kInteger, 1, kMaxMapHeight) +
              word("water", kInteger, 0, kMaxMapHeight) + word("encoding", kText));
  table.insert(table.end(), {{{"fill", box_words() + word("MATERIAL", kSubstance)},
                              handler::fill,
                              "Fills a box with a material or a fluid."},
                             {{"slope", block_words() + numbers({"GRAD_X", "GRAD_Y"}, 1)},
                              handler::slope,
                              "Tilts the top of a solid block."},
                             {{"pour", block_words() + word("FLUID", kFluid) +
                                           optional(word("AMOUNT", kInteger, 1, kFullAmount))},
                              handler::pour,
                              "Adds fluid to one cell, by default until it is full."},
                             {{"ignite", ground_words() + optional(word("Z", kUp)) +
                                             options(word("seed", kInteger, 0, UINT32_MAX) +
                                                     word("intensity", kNumber, 0, 1))},
                              handler::ignite,
                              "Lights a block, by default the top one."},
                             {{"import", word("FILE", kPath) + block_words() + import_options},
                              handler::import,
                              "Places a MagicaVoxel model or a heightmap PNG."},
                             {{"load", area_words()},
                              handler::load,
                              "Loads and pins the chunk columns that an area touches."},
                             {{"unload", area_words()},
                              handler::unload,
                              "Unpins and unloads them. They keep their contents."},
                             {{"tick", word("N", kInteger, 0, kMaxTicks)},
                              handler::tick,
                              "Moves time on by N ticks, of 60 a second."},
                             {{"settle", word("MAX", kInteger, 0, kMaxTicks)},
                              handler::settle,
                              "Ticks until nothing is active, at most MAX times."}});
}

void add_entity_commands(std::vector<CommandSpec>& table) {
  table.insert(table.end(),
               {{{"spawn", word("KIND", kEntityKind) + numbers({"X", "Y", "Z"}, kAnySize)},
                 handler::spawn,
                 "Adds an entity with the centre of its feet at a point."},
                {{"despawn", id_word()}, handler::despawn, "Removes an entity."},
                {{"push", id_word() + numbers({"VX", "VY", "VZ"}, kAnySize)},
                 handler::push,
                 "Adds to an entity's velocity, in blocks a second."},
                {{"target", id_word() + word("OTHER_ID", kText)},
                 handler::target,
                 "Makes a walker chase another entity, or with none, stop."},
                {{"entity", id_word()},
                 handler::entity,
                 "Shows an entity's position, velocity and health."}});
}

void add_upkeep_commands(std::vector<CommandSpec>& table) {
  table.insert(
      table.end(),
      {{{"protect", word("NAME", kText) + box_words() + options(word("owner", kText))},
        handler::protect,
        "Guards a box from fire, blasts, inflowing fluid, and all players but its owners."},
       {{"unprotect", word("NAME", kText)}, handler::unprotect, "Removes a protected region."},
       {{"regions", {}}, handler::regions, "Lists the protected regions of all maps."},
       {{"extinguish", optional(box_words())},
        handler::extinguish,
        "Puts out the flames in a box, or on the whole map."},
       {{"drain", box_words() + optional(word("FLUID", kFluid))},
        handler::drain,
        "Removes one fluid, or all, from a box."},
       {{"teleport", word("PLAYER", kText) + numbers({"X", "Y"}, kAnySize) +
                         optional(numbers({"Z"}, kAnySize))},
        handler::teleport,
        "Moves a player or any entity, by default onto the top block."},
       {{"history", block_words() + options(word("limit", kInteger, 1, kMaxHistoryRows))},
        handler::history,
        "Shows who changed a block, newest first."},
       {{"reset-demo", {}},
        handler::reset_demo,
        "Puts the demo valley back, but for protected regions."}});
}

void add_moderation_commands(std::vector<CommandSpec>& table) {
  const Parameters who = word("WHO", kText);
  const Parameters identity = word("IDENTITY", kText);
  const Parameters reason = optional(word("REASON", kProse));
  table.insert(
      table.end(),
      {{{"players", {}}, handler::players, "Lists the players, with their identities."},
       {{"say", word("TEXT", kProse)}, handler::say, "Sends a line of chat to every player."},
       {{"kick", word("PLAYER", kText) + reason},
        handler::kick,
        "Removes a player, given by entity, identity or name."},
       {{"ban", who + reason},
        handler::ban,
        "Keeps out a player, an identity, an address or a range such as 192.0.2.0/24."},
       {{"unban", who}, handler::unban, "Lifts a ban."},
       {{"bans", {}}, handler::bans, "Lists the bans."},
       {{"allow", who},
        handler::allow,
        "Puts a player, an identity, an address or a range on the list that login.allow_list "
        "enforces."},
       {{"disallow", who}, handler::disallow, "Takes it off that list."},
       {{"allowed", {}}, handler::allowed, "Shows that list."},
       {{"op", identity},
        handler::op,
        "Lets an identity edit in any region, and run commands from chat."},
       {{"deop", identity}, handler::deop, "Takes that back."},
       {{"operators", {}}, handler::operators, "Lists the operators."}});
}

void add_fleet_commands(std::vector<CommandSpec>& table) {
  table.insert(table.end(),
               {{{"transfer", word("PLAYER", kText) + word("SERVER", kText) +
                                  optional(numbers({"X", "Y", "Z"}, kAnySize)) +
                                  options(word("map", kText))},
                 handler::transfer,
                 "Hands a player to a map on another server."},
                {{"recall", word("IDENTITY", kText)},
                 handler::recall,
                 "Takes back a player who went to a server that is gone for good."},
                {{"shutdown", {}}, handler::shutdown, "Ends the match, and stops the server."}});
}

void add_inspection_commands(std::vector<CommandSpec>& table) {
  table.insert(
      table.end(),
      {{{"cell", block_words()}, handler::cell, "Shows the block, fluid and fire in a cell."},
       {{"count", box_words() + word("MATERIAL", kSubstance)},
        handler::count,
        "Counts a material or a fluid in the loaded part of a box."},
       {{"floor", numbers({"X", "Y"}, kAnySize) + optional(numbers({"Z"}, kAnySize))},
        handler::floor,
        "Shows the highest floor at a point, or at or below Z."},
       {{"picture", word("FILE", kPath) + area_words() +
                        options(word("cut", kUp) + word("scale", kInteger, 1, kAnySize))},
        handler::picture,
        "Draws the loaded part of an area as a PNG."},
       {{"watch", area_words() + options(word("dump", kPath))},
        handler::watch,
        "Attaches a client's replica to an area."},
       {{"watcher", id_word()}, handler::watcher, "Compares a watcher's replica with the world."},
       {{"unwatch", id_word()}, handler::unwatch, "Detaches a watcher."},
       {{"status", {}},
        handler::status,
        "Shows the tick, the hash, the load and the fluid ledger."},
       {{"reload", {}},
        handler::reload,
        "Loads the script afresh, or keeps the old one if that fails."},
       {{"help", optional(word("COMMAND", kText))},
        handler::help,
        "Lists the commands, or explains one."}});
}

void add_saving_commands(std::vector<CommandSpec>& table) {
  table.insert(
      table.end(),
      {{{"backup", word("DIR", kPath)},
        handler::backup,
        "Copies the world, as it is now, to a new folder."},
       {{"save-all", optional(word("flush", kText))},
        handler::save_all,
        "Copies it to backup/ in the data folder."},
       {{"save-off", {}}, handler::save_off, "Holds that copy still, after one more save-all."},
       {{"save-on", {}}, handler::save_on, "Lets save-all replace that copy again."}});
}

}  // namespace

std::span<const CommandSpec> command_table() {
  static const std::vector<CommandSpec> table = [] {
    std::vector<CommandSpec> commands;
    add_world_commands(commands);
    add_entity_commands(commands);
    add_upkeep_commands(commands);
    add_moderation_commands(commands);
    add_saving_commands(commands);
    add_fleet_commands(commands);
    add_inspection_commands(commands);
    return commands;
  }();
  return table;
}

Result<const CommandSpec*> find_command(std::string_view name) {
  for (const CommandSpec& command : command_table()) {
    if (equal_ignoring_case(name, command.name)) return &command;
  }
  const std::string hint = suggestion(name, names_of(command_table()));
  return Error{"unknown command " + in_quotes(name) + (hint.empty() ? "; help lists them" : hint)};
}

}  // namespace cindertide
