// What can be done with a data folder from outside. None of it changes the folder, and a server may
// be running in it.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "server/world/store/playback.h"
#include "server/world/store/saving.h"

namespace cindertide {

struct ReplayOptions {
  // The replay starts at the last checkpoint before this tick. By default, at the oldest.
  std::optional<Tick> from;
  // The replay stops when the world reaches this tick, before any command given at it.
  std::optional<Tick> until;
  // A new data folder, for the world as the replay left it, with what is corrupt set aside.
  std::optional<std::filesystem::path> out;
};

struct ReplayReport {
  Tick from{};
  Tick tick{};
  std::uint64_t hash = 0;
  std::optional<Difference> first_difference;
  // Some hashes were recorded by a build with another rules version, and were not checked.
  bool other_rules = false;
  // A sentence for each corrupt row that it met.
  std::vector<std::string> damage;

  bool verified() const { return !first_difference && !other_rules && damage.empty(); }
};

struct VerifyReport {
  // What opening the folder would give, if it can be opened.
  std::optional<ReplayReport> world;
  std::vector<std::string> problems;
  // Corrupt rows that the world goes on without.
  std::vector<std::string> set_aside;
  std::vector<CheckpointRow> checkpoints;
};

// Of the settings, these use only sim.threads and sim.simd: a world has its own definition.
Result<ReplayReport> replay_world(const std::filesystem::path& folder, const ReplayOptions& options,
                                  const WorldSettings& settings, const StoreHooks& hooks = {});
// Checks the file's structure, every row that the world is made of, and its recovery.
Result<VerifyReport> verify_world(const std::filesystem::path& folder,
                                  const WorldSettings& settings, const StoreHooks& hooks = {});
// Fails, and leaves no copy, if the copy would not verify.
Result<BackupReport> back_up_world(const std::filesystem::path& folder,
                                   const std::filesystem::path& target,
                                   const WorldSettings& settings, const StoreHooks& hooks = {});

}  // namespace cindertide
