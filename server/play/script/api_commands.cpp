// The console's commands, as cindertide.command and as a function each.
#include <algorithm>
#include <array>
#include <cmath>
#include <nlohmann/json.hpp>

#include "server/base/text.h"
#include "server/play/commands/commands.h"
#include "server/play/commands/naming.h"
#include "server/play/script/api.h"
#include "server/play/script/command_cost.h"
#include "server/play/script/values.h"

namespace cindertide::script {
namespace {

constexpr int kMaxWords = 64;

// Besides these, a script may name no file.
constexpr std::array<std::string_view, 7> kBarred{"tick",     "settle",  "reload",    "save-all",
                                                  "save-off", "save-on", "reset-demo"};

constexpr const char* kBarredCause =
    "a script may not touch a file, move time, reload or reset the demo";

bool is_barred(const CommandSpec& command) {
  return std::ranges::count(kBarred, command.name) > 0 ||
         std::ranges::any_of(command.parameters, [](const Parameter& parameter) {
           return parameter.type == ValueType::kPath && parameter.presence == Presence::kRequired;
         });
}

bool names_a_file(const CommandSpec& command, const Arguments& arguments) {
  return std::ranges::any_of(command.parameters, [&](const Parameter& parameter) {
    return parameter.type == ValueType::kPath &&
           arguments.find<std::filesystem::path>(parameter.name);
  });
}

// Gives `run` a script's options, whose `vet` it must call before the command.
template <typename Run>
Result<Json> run_charged(lua_State* lua, Run run) {
  Game& game = game_of(lua);
  const World& world = game.world();
  const auto columns = static_cast<std::int64_t>(world.column_count());
  std::optional<std::int64_t> prepaid;
  ConsoleOptions options{.confined = true};
  options.author = {"script"};
  options.vet = [&](const CommandSpec& command, const Arguments& arguments) -> Status {
    if (is_barred(command) || names_a_file(command, arguments)) return Error{kBarredCause};
    prepaid = cost_of(game, command, arguments);
    charge(lua, *prepaid);
    options.pins = needs_pin(game.simulation(), command, arguments);
    return Ok{};
  };
  charge(lua, kCommandCost);
  Result<Json> reply = run(options);
  // A command with no box may load a few columns. This is not the place to raise an error, since
  // the script has yet to learn what the command did.
  const std::int64_t loaded = static_cast<std::int64_t>(world.column_count()) - columns;
  if (prepaid) Vm::of(lua).owe(std::max<std::int64_t>((loaded * kColumnLoadCost) - *prepaid, 0));
  return reply;
}

int command(lua_State* lua) {
  const std::string_view line = trimmed(check_text(lua, 1));
  charge(lua, std::ssize(line));
  const auto answer = [&]() -> Result<Json> {
    if (line.size() > kMaxLineBytes || line.find('\n') != std::string_view::npos) {
      return Error{"a command is one line of at most " + std::to_string(kMaxLineBytes) + " bytes"};
    }
    const Result<std::vector<Word>> words = split_command(line);
    if (!words) return words.error();
    if (words->empty()) return Json::object();
    return run_charged(lua, [&](const ConsoleOptions& options) {
      return run_words(game_of(lua), options, *words);
    });
  };
  const Result<Json> reply = answer();
  push_json(lua, reply ? *reply : Json{{"error", reply.error().message}});
  return 1;
}

// Nothing if it cannot be a word. A block's coordinate is that of the block that holds the point.
std::optional<std::string> word_at(lua_State* lua, int index, bool is_block_coordinate) {
  if (lua_isinteger(lua, index) != 0) return std::to_string(lua_tointeger(lua, index));
  if (lua_type(lua, index) == LUA_TNUMBER) {
    lua_Integer whole = 0;
    const lua_Number number = lua_tonumber(lua, index);
    const bool is_whole = (is_block_coordinate || std::floor(number) == number) &&
                          lua_numbertointeger(std::floor(number), &whole);
    return is_whole ? std::to_string(whole) : format_number(number);
  }
  if (lua_type(lua, index) != LUA_TSTRING || lua_rawlen(lua, index) > kMaxLineBytes) return {};
  charge_bytes(lua, lua_rawlen(lua, index));
  return std::string(check_text(lua, index));
}

// Each argument is one word, whatever it holds, so no text can become an option or another command.
OwnArguments check_words(lua_State* lua, const CommandSpec& command) {
  OwnArguments given;
  const auto add = [&](int argument, std::string key, int index) {
    const bool is_coordinate = key.empty() && given.size() < command.parameters.size() &&
                               (command.parameters[given.size()].type == ValueType::kAcross ||
                                command.parameters[given.size()].type == ValueType::kUp);
    std::optional<std::string> text = word_at(lua, index, is_coordinate);
    if (!text) {
      const std::string cause = (key.empty() ? "" : "for " + in_quotes(key) + ", ") +
                                "a number or a string of up to 8192 bytes expected, got " +
                                luaL_typename(lua, index);
      luaL_argerror(lua, argument, cause.c_str());
    }
    luaL_argcheck(lua, given.size() < kMaxWords, argument, "too many words");
    given.emplace_back(std::move(key), *std::move(text));
  };
  int last = lua_gettop(lua);
  while (last > 0 && lua_isnil(lua, last)) --last;
  for (int index = 1; index <= last; ++index) {
    if (index < last || !lua_istable(lua, index)) {
      add(index, "", index);
      continue;
    }
    for (lua_pushnil(lua); lua_next(lua, index) != 0; lua_pop(lua, 1)) {
      const bool is_name = lua_type(lua, -2) == LUA_TSTRING && lua_rawlen(lua, -2) > 0 &&
                           lua_rawlen(lua, -2) <= kMaxNameBytes;
      luaL_argcheck(lua, is_name, index, "options have names");
      add(index, std::string(check_text(lua, -2)), lua_gettop(lua));
    }
  }
  return given;
}

// The mistakes that a signature cannot state, and that a command's failure does not tell apart from
// what the world refuses.
Status check_sense(const CommandSpec& command, const Arguments& arguments) {
  if (names_a_file(command, arguments)) return Error{kBarredCause};
  if (command.name == "extinguish" && arguments.find_integer("X0") &&
      !arguments.find_integer("Z1")) {
    return Error{"give all six numbers of a box, or none for the whole map"};
  }
  if (command.name == "transfer" && arguments.find<double>("X") && !arguments.find<double>("Z")) {
    return Error{"a point needs X, Y and Z"};
  }
  if (command.name == "ignite" && arguments.find<double>("intensity") == 0) {
    return Error{"intensity must be above 0"};
  }
  if (command.name == "target") {
    const auto other = arguments.get<std::string>("OTHER_ID");
    if (!parse_integer(other) && !equal_ignoring_case(other, "none")) {
      return Error{"OTHER_ID must be an entity's id or none, not " + in_quotes(other)};
    }
  }
  for (const Parameter& parameter : command.parameters) {
    if (parameter.type != ValueType::kProse) continue;
    const std::string text = arguments.find<std::string>(parameter.name).value_or("");
    if (!is_plain_text(text) || !check_chat_size(text)) {
      return Error{std::string(parameter.name) + " must be up to " + std::to_string(kMaxChatBytes) +
                   " bytes of UTF-8, with no control characters"};
    }
  }
  return Ok{};
}

// It runs the built-in command, even if the script has added one of that name.
int typed_command(lua_State* lua) {
  const CommandSpec& command = command_table()[lua_tointeger(lua, lua_upvalueindex(1))];
  const auto named = [&](const Error& error) {
    return Error{std::string(command.name) + ": " + error.message};
  };
  OwnArguments given = check_words(lua, command);
  if (lua_type(lua, 1) == LUA_TSTRING && !command.parameters.empty() &&
      command.parameters.front().name == "PLAYER") {
    // Unlike a number, a string of digits may be a name or an identity.
    Result<std::string> word =
        settle_digits(game_of(lua), given.front().second, command.name == "teleport");
    if (!word) return push_failure(lua, named(word.error()));
    given.front().second = *std::move(word);
  }
  std::vector<Word> words;
  words.reserve(given.size());
  for (const auto& [key, text] : given) words.push_back({key, text});
  Game& game = game_of(lua);
  const Result<Json> reply = run_charged(lua, [&](const ConsoleOptions& options) -> Result<Json> {
    const Result<Arguments> arguments = Arguments::parse(command, words, game.world(), {});
    const Status sound = arguments ? check_sense(command, *arguments)
                                   : Arguments::check_form(command, words, game.world());
    if (!sound) raise(lua, named(sound.error()).message);
    if (!arguments) return arguments.error();
    if (const Status allowed = options.vet(command, *arguments); !allowed) return allowed.error();
    return command.run({game, options, *arguments, {}});
  });
  if (!reply) return push_failure(lua, named(reply.error()));
  push_json(lua, *reply);
  return 1;
}

}  // namespace

void open_commands(lua_State* lua) {
  for (lua_Integer index = 0; index < std::ssize(command_table()); ++index) {
    const CommandSpec& spec = command_table()[index];
    if (is_barred(spec)) continue;
    push_text(lua, spec.name);
    lua_pushinteger(lua, index);
    lua_pushcclosure(lua, kTaking<typed_command, kMaxWords>, 1);
    lua_rawset(lua, -3);
  }
  add_functions(lua, std::array{luaL_Reg{"command", kTakingText<command, 1>}});
}

}  // namespace cindertide::script
