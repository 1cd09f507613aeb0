// A running world and those who watch it. Whatever changes the world comes through here.
#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <memory>

#include "server/world/game/phase_times.h"
#include "server/world/game/tick_times.h"
#include "server/world/store/records.h"
#include "server/world/store/saving.h"
#include "sim/core/thread_pool.h"
#include "sim/tick/simulation.h"

namespace cindertide {

class History;
class RegionNames;
class Replicator;
class Roster;
class Rules;
class Store;
class Transfers;
class Watchers;
struct Settings;
struct StoreHooks;

// What becomes of a change while nothing can be saved, as on a full disk. One that is kept is
// saved when there is room.
enum class WhenFull : std::uint8_t { kRefuse, kKeep };

// One thread owns it.
class Game {
 public:
  // A new world that is not saved. Starts the pool's threads.
  explicit Game(const Settings& settings);
  // The world in settings.data_folder, if there is such a setting. Only a new world is given to
  // `furnish`, and nothing of it is saved unless that ends, and succeeds, before the hooks say
  // stop.
  static Result<std::unique_ptr<Game>> open(const Settings& settings, const StoreHooks& hooks,
                                            const std::function<Status(Game&)>& furnish = {});
  // Saves all that is left, and blocks. Nothing may change the game afterwards.
  Status close();
  ~Game();
  Game(const Game&) = delete;
  Game& operator=(const Game&) = delete;

  // These two are Simulation's. What they change goes out with the next tick() or publish(). While
  // nothing can be saved, only what players need in order to come, move and go is allowed.
  Result<Outcome> apply(const Command& command, Pin pin = Pin::kNo);
  Status load_generated(Column column);
  // A job for any thread that reads a kept column from the disk, so that loading it is quick. Empty
  // if there is no need.
  std::function<void()> read_ahead(ColumnAddress column) const;
  // One step, then the rules' turn, and all of it published.
  void tick();
  // Hands what has changed to the replicator, and what that sends to the watchers.
  void publish();

  // Records are saved with the world, in order with commands. Changes with no tick() or poll()
  // between them reach the disk together or not at all.
  const Records& records() const { return records_; }
  Status change_record(const RecordChange& change, WhenFull when_full = WhenFull::kRefuse);

  // With no data folder, everything counts as durable at once.
  SaveMark mark() const;
  // Hurries all changes so far to the disk, and gives their mark.
  SaveMark request_durable();
  bool is_durable(SaveMark mark) const;
  // Calls `done` once all changes so far are durable, or with the cause if the disk refuses them:
  // at once, or from tick() or poll(). It may change the game.
  void when_durable(std::function<void(const Status&)> done);
  // Passes changes to the store's thread, and makes the calls that are due. tick() does it too.
  void poll();
  // Blocks, and then polls.
  Status wait_until_durable();
  // Fails, with the cause, while nothing can be saved.
  Status check_writable();
  // With kKeep, that check passes, and so every change is kept. For a script while it loads.
  void set_when_full(WhenFull when_full) { when_full_ = when_full; }
  // For backups and counters. Null with no data folder.
  Store* store() { return store_.get(); }

  const Simulation& simulation() const { return simulation_; }
  const World& world() const { return simulation_.world(); }
  ThreadPool& pool() { return *pool_; }
  Replicator& replicator() { return *replicator_; }
  Watchers& watchers() { return *watchers_; }
  Roster& roster() { return *roster_; }
  History& history() { return *history_; }
  RegionNames& region_names() { return *region_names_; }
  // Null while the game has no script.
  Rules* rules() { return rules_; }
  void set_rules(Rules* rules) { rules_ = rules; }

  // Null unless the server hands players to others.
  Transfers* transfers() { return transfers_; }
  void set_transfers(Transfers* transfers) { transfers_ = transfers; }
  // By the `shutdown` command. Whoever runs the game acts on it.
  void request_shutdown() { shutdown_requested_ = true; }
  bool shutdown_requested() const { return shutdown_requested_; }

  // `serve` reports these two, for `status`.
  void set_players(std::size_t players) { players_ = players; }
  void record_tick(std::chrono::nanoseconds duration) { tick_times_.record(duration); }
  std::size_t players() const { return players_; }
  TickSummary tick_summary() const { return tick_times_.summary(); }
  std::chrono::microseconds recent_tick_time() const { return tick_times_.recent_mean(); }
  PhaseTimes& phase_times() { return phase_times_; }

 private:
  struct Unsaved;
  Game(const Settings& settings, std::unique_ptr<ThreadPool> pool, std::unique_ptr<Store> store);

  std::unique_ptr<ThreadPool> pool_;
  // One of these two owns the simulation and the records.
  std::unique_ptr<Store> store_;
  std::unique_ptr<Unsaved> unsaved_;
  Simulation& simulation_;
  Records& records_;
  std::unique_ptr<Replicator> replicator_;
  std::unique_ptr<Watchers> watchers_;
  std::unique_ptr<Roster> roster_;
  std::unique_ptr<History> history_;
  std::unique_ptr<RegionNames> region_names_;
  Rules* rules_ = nullptr;
  Transfers* transfers_ = nullptr;
  std::size_t players_ = 0;
  bool shutdown_requested_ = false;
  WhenFull when_full_ = WhenFull::kRefuse;
  TickTimes tick_times_;
  PhaseTimes phase_times_;
};

}  // namespace cindertide
