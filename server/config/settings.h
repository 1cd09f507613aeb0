// Everything that a server is told at start-up, checked and ready to use.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "server/base/log.h"
#include "server/config/fleet_settings.h"
#include "server/config/listener_settings.h"
#include "server/config/login_settings.h"
#include "sim/core/result.h"
#include "sim/tick/simulation.h"
#include "sim/world/catalog.h"
#include "sim/world/map_spec.h"

namespace cindertide {

struct NetSettings {
  std::string bind;
  // 0 picks a free port.
  std::uint16_t port = 0;
  std::size_t max_players = 0;
  std::size_t max_per_address = 0;
  // In columns.
  int view_radius = 0;
  // In blocks.
  int reach = 0;
  int edits_per_second = 0;
  int handshake_seconds = 0;
  int silence_seconds = 0;
};

// Of each of its files.
inline constexpr std::size_t kMaxScriptBytes = std::size_t{16} << 20U;

struct ScriptSettings {
  // Empty for no script.
  std::filesystem::path path;
  std::int64_t max_instructions = 0;
  std::size_t max_memory_mb = 0;
};

struct StoreSettings {
  // Both in game time.
  int checkpoint_seconds = 0;
  int keep_minutes = 0;
  int keep_megabytes = 0;
  // Of journal that waits in memory for the disk. It has no key.
  std::size_t max_backlog_bytes = std::size_t{128} << 20U;
};

enum class LogFormat : std::uint8_t { kText, kJson };

// Commands to run at start-up.
struct Scene {
  // Paths within the scene are relative to this one's folder.
  std::filesystem::path file;
  std::string text;
};

// The values of its keys come from config/defaults.toml, so make one with load_settings.
struct Settings {
  Catalog catalog;
  // In order of id, from map 0. Each has passed check_generator.
  std::vector<MapSpec> maps;
  // The keys of each map that the user gave, such as "seed". A saved world decides the others.
  std::set<std::pair<MapId, std::string>> given_map_keys;
  std::optional<Scene> scene;
  SimulationSettings simulation;
  int threads = 1;
  NetSettings net;
  ScriptSettings script;
  ListenerSettings listeners;
  LoginSettings login;
  std::size_t history_entries = 0;
  StoreSettings store;
  FleetSettings fleet;
  LogLevel log_level = LogLevel::kInfo;
  LogFormat log_format = LogFormat::kText;
  std::optional<std::filesystem::path> data_folder;
  // For the log, once it has started.
  std::vector<std::string> warnings;
  // What `cindertide config` prints.
  std::string as_toml;
  // What the user set, as it was last read.
  std::shared_ptr<const ConfigDocument> given;
};

// Decides what "auto" means for world.generator and world.scene.
enum class RunMode : std::uint8_t { kExec, kServe };

struct SettingsSources {
  RunMode mode = RunMode::kExec;
  // Each is "key=value".
  std::vector<std::string> overrides;
  std::optional<std::filesystem::path> config_file;
  std::optional<std::filesystem::path> data_folder;
  // Each is "NAME=value".
  std::vector<std::string> environment;
  // The data folder if neither `data_folder` nor the environment gives one.
  std::optional<std::filesystem::path> usual_data_folder;
  // There is no data folder, whatever the environment says.
  bool temporary = false;
};

// The defaults, then the file, then the environment, then the overrides.
Result<Settings> load_settings(const SettingsSources& sources);
// For reporting that they could not be loaded.
LogFormat guess_log_format(const SettingsSources& sources);

std::vector<std::string_view> settings_keys();
// The keys of a [[map]] table.
std::vector<std::string_view> map_keys();

}  // namespace cindertide
