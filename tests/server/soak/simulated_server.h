// The real game, store and sessions, with no socket and no clock, and a way to crash them.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "server/config/settings.h"
#include "server/play/session/sessions.h"
#include "server/world/game/game.h"
#include "tests/support/faulty_disk.h"

namespace cindertide {

// The world is a walled field of grass, 128 blocks across, with trees, steps and crates.
class SimulatedServer {
 public:
  static constexpr int kHalfWidth = 64;

  // `folder` must be empty.
  explicit SimulatedServer(std::filesystem::path folder);

  Game& game() { return *game_; }
  // Between ticks the disk catches up, so that the speed of its thread decides nothing.
  Outbound tick(const Inbound& inbound, std::chrono::steady_clock::time_point now);
  const std::string& log() const { return log_; }
  // Of the field's middle, and just above its grass.
  BlockPos centre() const { return centre_; }
  // The box is from the centre.
  void fill(Box box, const std::string& substance);

  // Fixes what the disk will hold at the next crash. A real crash falls anywhere in the work of the
  // store's thread, which no seed could repeat.
  void freeze_disk();
  bool is_frozen() const { return frozen_.has_value(); }
  // Loses all since freeze_disk(). Throws unless recovery gives exactly the world of that moment.
  void crash_and_recover();

 private:
  struct Frozen {
    Tick tick{};
    std::uint64_t hash = 0;
  };

  void open();
  void start_sessions();
  void furnish();

  // It spares the real disk its syncs.
  FaultyDisk disk_;
  std::filesystem::path folder_;
  Settings settings_;
  BlockPos centre_;
  std::string log_;
  std::unique_ptr<Game> game_;
  std::unique_ptr<Sessions> sessions_;
  std::optional<Frozen> frozen_;
};

}  // namespace cindertide
