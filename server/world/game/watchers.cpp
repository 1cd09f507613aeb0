#include "server/world/game/watchers.h"

#include <fmt/core.h>

#include "server/base/text.h"
#include "server/world/game/watcher.h"

namespace cindertide {
namespace {

Error no_watcher(WatcherId id) { return {fmt::format("there is no watcher {}", raw(id))}; }

}  // namespace

struct Watchers::Entry {
  std::unique_ptr<DumpFile> dump;
  std::uint64_t bytes = 0;
  std::optional<Watcher> watcher;
};

Watchers::Watchers(const Simulation& simulation, Replicator& replicator)
    : simulation_(simulation), replicator_(replicator) {}

Watchers::~Watchers() = default;

Result<std::unique_ptr<DumpFile>> Watchers::prepare(
    const std::optional<std::filesystem::path>& dump) const {
  if (entries_.size() == kMaxWatchers) {
    return Error{fmt::format("over the limit of {} watchers; end one with unwatch", kMaxWatchers)};
  }
  if (!dump) return std::unique_ptr<DumpFile>();
  for (const auto& [id, entry] : entries_) {
    std::error_code absent;
    if (entry->dump && std::filesystem::equivalent(entry->dump->path(), *dump, absent)) {
      return Error{fmt::format("{} is the dump of watcher {}", in_quotes(dump->string()), raw(id))};
    }
  }
  return DumpFile::open(*dump);
}

WatcherId Watchers::add(std::vector<ColumnAddress> columns, std::unique_ptr<DumpFile> dump) {
  const WatcherId id{++added_};
  Entry& entry = *(entries_[id] = std::make_unique<Entry>());
  entry.dump = std::move(dump);
  entry.watcher.emplace(simulation_, replicator_, std::move(columns), [&entry](ByteView bytes) {
    entry.bytes += bytes.size();
    if (entry.dump) entry.dump->write(bytes);
  });
  return id;
}

Status Watchers::remove(WatcherId id) {
  if (entries_.erase(id) == 0) return no_watcher(id);
  return Ok{};
}

Result<WatcherReport> Watchers::report(WatcherId id) const {
  const auto found = entries_.find(id);
  if (found == entries_.end()) return no_watcher(id);
  const Entry& entry = *found->second;
  return WatcherReport{entry.watcher->difference(), entry.watcher->repairs(), entry.bytes,
                       entry.dump ? entry.dump->failure() : std::nullopt};
}

void Watchers::update() {
  for (const auto& [id, entry] : entries_) entry->watcher->update();
}

}  // namespace cindertide
