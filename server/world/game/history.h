// Who changed which blocks: a bounded log, kept in the game's records and so saved with the world.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "server/world/game/origin.h"

namespace cindertide {

class Game;

struct HistoryEntry {
  Tick tick{};
  Author author;
  // The name of the console's command that does the same.
  std::string action;
  // The material or fluid, if the action has one.
  std::string substance;

  friend bool operator==(const HistoryEntry&, const HistoryEntry&) = default;
};

class History {
 public:
  // Entries are packed, and later dropped, this many at a time.
  static constexpr std::size_t kPageEntries = 256;

  // Keeps the latest `entries`, plus less than two pages. With 0 it records nothing.
  History(Game& game, std::size_t entries) : game_(game), entries_(entries) {}

  // Records a command that has just succeeded, unless it writes no cell.
  void note(const Author& author, const Command& command);
  // Up to `most` entries that cover the block, newest first.
  std::vector<HistoryEntry> at(MapId map, BlockPos pos, std::size_t most) const;

 private:
  std::uint64_t open_page() const;
  std::size_t open_entries() const;
  void close_page();

  Game& game_;
  std::size_t entries_;
  // Counted from the records at the first use, since they may be loaded after this is made.
  mutable std::optional<std::size_t> open_entries_;
};

}  // namespace cindertide
