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

// The default is the server's own upkeep, such as steering players and loading their columns.
// Upkeep is left out of the history, and continues while the disk is full.
struct Origin {
  Author author;
  Pin pin = Pin::kNo;
  // Whether viewers and the script see the change at once, instead of at the end of the tick.
  bool is_urgent = false;
};

}  // namespace cindertide
