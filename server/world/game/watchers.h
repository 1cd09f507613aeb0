// The in-process clients that the `watch` command attaches, by number.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "server/world/game/dump_file.h"
#include "sim/core/coords.h"

namespace cindertide {

class Replicator;
class Simulation;

inline constexpr std::size_t kMaxWatchers = 256;

// Ids start at 1, and are never reused.
enum class WatcherId : std::uint32_t {};

struct WatcherReport {
  // The first way in which its replica differs from the world.
  std::optional<std::string> difference;
  std::uint64_t repairs = 0;
  std::uint64_t bytes = 0;
  std::optional<Error> dump_failure;
};

class Watchers {
 public:
  Watchers(const Simulation& simulation, Replicator& replicator);
  ~Watchers();
  Watchers(const Watchers&) = delete;
  Watchers& operator=(const Watchers&) = delete;

  // Runs the checks for add() and opens the dump file, changing nothing. Null if there is no path.
  Result<std::unique_ptr<DumpFile>> prepare(const std::optional<std::filesystem::path>& dump) const;
  // The simulation must have no unpublished changes.
  WatcherId add(std::vector<ColumnAddress> columns, std::unique_ptr<DumpFile> dump);
  Status remove(WatcherId id);
  Result<WatcherReport> report(WatcherId id) const;
  void update();

 private:
  struct Entry;

  const Simulation& simulation_;
  Replicator& replicator_;
  std::map<WatcherId, std::unique_ptr<Entry>> entries_;
  std::uint32_t added_ = 0;
};

}  // namespace cindertide
