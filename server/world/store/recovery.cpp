#include "server/world/store/recovery.h"

#include <algorithm>
#include <ranges>

#include "server/base/text.h"
#include "server/world/store/checks.h"
#include "server/world/store/failure.h"

namespace cindertide {
namespace {

[[noreturn]] void fail_damaged(WorldFile& file, const std::vector<std::string>& problems) {
  throw StoreFailure(printable(file.database().file().string()) +
                     " is damaged: " + list_problems(problems) +
                     ". Nothing was changed: restore a backup, or go on without what is lost, in "
                     "the folder that `cindertide replay DATA --out DIR` writes");
}

// The newest checkpoint from before any of the rows was written, if the journal leads on from it.
std::optional<CheckpointRow> checkpoint_before(const std::vector<StoredRow>& rows,
                                               const std::vector<CheckpointRow>& all) {
  const CheckpointId written = std::ranges::min(rows, {}, &StoredRow::checkpoint).checkpoint;
  for (const CheckpointRow& checkpoint : std::views::reverse(all)) {
    if (checkpoint.id < written) return checkpoint;
    if (checkpoint.fresh) break;
  }
  return std::nullopt;
}

// Each round starts earlier than the last, since it reads no row that is newer than its start.
std::optional<Recovery> rebuild(const std::function<Recovery()>& prepare,
                                std::vector<StoredRow> lost,
                                const std::vector<CheckpointRow>& checkpoints) {
  while (const std::optional<CheckpointRow> start = checkpoint_before(lost, checkpoints)) {
    Recovery recovery = prepare();
    Playback& playback = *recovery.playback;
    if (!playback.start_only_from(*start)) break;
    if (recovery.damage->losses().empty()) playback.play();
    lost = recovery.damage->losses();
    if (!lost.empty()) continue;
    if (playback.first_difference() || playback.met_other_rules()) break;
    recovery.rebuilt = true;
    return recovery;
  }
  return std::nullopt;
}

}  // namespace

Recovery recover(const std::shared_ptr<WorldFile>& file, ThreadPool& pool, bool simd,
                 const StoreHooks& hooks) {
  if (const auto problems = index_problems(*file); !problems.empty()) fail_damaged(*file, problems);
  const auto prepare = [&] {
    Recovery recovery{std::make_unique<DamageLog>(hooks, file->damaged())};
    recovery.playback = std::make_unique<Playback>(file, pool, simd, hooks, *recovery.damage);
    return recovery;
  };
  Recovery direct = prepare();
  direct.playback->start_before(Tick{UINT64_MAX});
  direct.playback->play();
  std::vector<StoredRow> lost = direct.damage->losses();
  // These may be in columns that are not loaded, and so have not been read.
  std::ranges::move(file->damaged_recent_chunks(), std::back_inserter(lost));
  if (lost.empty()) return direct;

  if (std::optional<Recovery> rebuilt = rebuild(prepare, lost, file->checkpoints())) {
    hooks.log(LogLevel::kWarning,
              "what is corrupt was rebuilt from the history, and nothing is "
              "lost: the world has its recorded hashes");
    return *std::move(rebuilt);
  }
  const auto is_set_aside = [&](const StoredRow& row) { return direct.damage->is_set_aside(row); };
  if (std::ranges::all_of(direct.damage->losses(), is_set_aside)) return direct;
  fail_damaged(*file, direct.damage->problems());
}

}  // namespace cindertide
