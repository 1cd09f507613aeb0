// The table of commands. Parsing, help and usage errors all come from it.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <span>
#include <string_view>

#include "server/play/commands/arguments.h"
#include "server/play/commands/console.h"

namespace cindertide {

struct StoreCounters;

// The fields of a reply, in the order written.
using Json = nlohmann::ordered_json;

using Finish = std::function<void(const Result<Json>&)>;

struct Call {
  Game& game;
  const ConsoleOptions& options;
  const Arguments& arguments;
  // If it is set, a handler may return null, and give its reply to a copy of this later.
  const Finish& later;
};

using Handler = Result<Json>(const Call&);

struct CommandSpec : Signature {
  Handler* run = nullptr;
  std::string_view summary;
};

std::span<const CommandSpec> command_table();
// In any letter case. A failure suggests a name.
Result<const CommandSpec*> find_command(std::string_view name);
// As split_words, but a command's prose is one word.
Result<std::vector<Word>> split_command(std::string_view line);
// For words that are already cut, of which there is at least one.
Result<Json> run_words(Game& game, const ConsoleOptions& options, std::span<const Word> words,
                       const Finish& later = {});

namespace handler {

// Submits it in the name of the console's author.
Result<Outcome> perform(const Call& call, const Command& command);

// regions.cpp.
Handler protect, unprotect, regions;
// upkeep.cpp and reset_demo.cpp: repairs to the world.
Handler extinguish, drain, teleport, history, reset_demo;
// moderation.cpp: players, and the lists of who may do what.
Handler players, say, kick, ban, unban, bans, allow, disallow, allowed, op, deop, operators;
// actions.cpp: these change the world, or its watchers.
Handler fill, slope, pour, import, load, unload, ignite, spawn, despawn, push, target, tick, settle,
    watch, unwatch;
// queries.cpp: these change and load nothing.
Handler cell, count, floor, entity, watcher, status, picture, help;
// own_commands.cpp.
Handler reload;
// saving.cpp: these copy the saved world.
Handler backup, save_all, save_off, save_on;
Json store_status(const StoreCounters& counters);
// fleet_commands.cpp.
Handler transfer, recall, shutdown;

}  // namespace handler
}  // namespace cindertide
