// Where a command comes from, which decides how the game treats it.
#pragma once

#include <string>

#include "sim/tick/command.h"

namespace cindertide {

struct Author {
  // Such as "console", "script" or "player". Empty for the server itself.
  std::string source;
  // A player's name, or where a remote command came from.
  std::string name;
  std::string identity;

  friend bool operator==(const Author&, const Author&) = default;
};

// By default the server's own upkeep, such as steering players and loading the land around them.
// That is left out of the history, and goes on while the disk is full.
struct Origin {
  Author author;
  Pin pin = Pin::kNo;
  // Whether viewers and the script learn of it at once, and not at the end of the tick.
  bool is_urgent = false;
};

}  // namespace cindertide
