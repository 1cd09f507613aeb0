// What a game's own rules are told, and asked. Scripts implement it.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "protocol/wire/session_messages.h"
#include "sim/tick/changes.h"

namespace cindertide {

// A command that the rules add to the console's.
struct OwnCommand {
  // In lower case.
  std::string name;
  // Its name first.
  std::string usage;
  std::string summary;
};

// Each is an option's key, or else empty, and the word's text.
using OwnArguments = std::vector<std::pair<std::string, std::string>>;

// Every call comes between steps, and all but observe() may change the game.
class GameScript {
 public:
  GameScript() = default;
  virtual ~GameScript() = default;
  GameScript(const GameScript&) = delete;
  GameScript& operator=(const GameScript&) = delete;

  // Each Changes that is sealed.
  virtual void observe(const Changes& changes) = 0;
  // After each step, once its changes have been observed. It publishes what it changes.
  virtual void ticked() = 0;

  // The player is in the roster during all of these.
  virtual void joined(EntityId player) = 0;
  virtual void leaving(EntityId player) = 0;
  // The player's connection is lost while their body waits, and is back.
  virtual void dropped(EntityId /*player*/) {}
  virtual void resumed(EntityId /*player*/) {}
  virtual void received(EntityId player, const message::GameMessage& message) = 0;
  virtual void transfer_failed(EntityId /*player*/, const std::string& /*reason*/) {}
  // These two give nothing to allow it, or else the reason, which may be empty.
  virtual std::optional<std::string> judge_chat(EntityId player, const std::string& text) = 0;
  virtual std::optional<std::string> judge_edit(EntityId player, const Edit& edit) = 0;

  virtual const std::vector<OwnCommand>& commands() const = 0;
  // The reply is a JSON object.
  virtual Result<std::string> run_command(const std::string& name, const OwnArguments& words) = 0;
  // After a failure, the rules are as they were.
  virtual Status reload() = 0;
  // For `status`.
  virtual std::map<std::string, std::uint64_t> counts() const = 0;
};

}  // namespace cindertide
