// The settings of a world, and of how it is saved.
#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "sim/tick/simulation.h"

namespace cindertide {

// All that it takes to simulate a world.
struct WorldSettings {
  Catalog catalog;
  // In order of id, from map 0. Each has passed check_generator.
  std::vector<MapSpec> maps;
  // The keys of each map that the user gave, such as "seed". A saved world decides the others.
  std::set<std::pair<MapId, std::string>> given_map_keys;
  SimulationSettings simulation;
  int threads = 1;
};

struct StoreSettings {
  // Both in game time.
  int checkpoint_seconds = 0;
  int keep_minutes = 0;
  int keep_megabytes = 0;
  // Of journal that waits in memory for the disk. It has no key.
  std::size_t max_backlog_bytes = std::size_t{128} << 20U;
};

struct GameSettings : WorldSettings {
  std::size_t history_entries = 0;
  StoreSettings store;
  // With none, the world is not saved.
  std::optional<std::filesystem::path> data_folder;
};

// Commands to run at start-up.
struct Scene {
  // Paths within the scene are relative to this one's folder.
  std::filesystem::path file;
  std::string text;
};

}  // namespace cindertide
