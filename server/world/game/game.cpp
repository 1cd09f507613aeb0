#include "server/world/game/game.h"

#include "server/config/settings.h"
#include "server/world/game/history.h"
#include "server/world/game/region_names.h"
#include "server/world/game/roster.h"
#include "server/world/game/rules.h"
#include "server/world/game/watchers.h"
#include "server/world/replication/replicator.h"
#include "server/world/store/store.h"
#include "sim/tick/naming_tick.h"

namespace cindertide {
namespace {

bool serves_players(const Command& command, Pin pin) {
  const auto is_one_of = [&]<typename... Kinds>() {
    return (std::holds_alternative<Kinds>(command) || ...);
  };
  return pin == Pin::kNo &&
         is_one_of.operator()<command::Steer, command::Load, command::Unload, command::Spawn,
                              command::Despawn, command::Teleport, command::SetHealth>();
}

}  // namespace

struct Game::Unsaved {
  Unsaved(const Settings& settings, ThreadPool& pool)
      : simulation(settings.catalog, settings.maps, settings.simulation, pool) {}

  Simulation simulation;
  Records records;
};

Game::Game(const Settings& settings)
    : Game(settings, std::make_unique<ThreadPool>(settings.threads), nullptr) {}

Game::Game(const Settings& settings, std::unique_ptr<ThreadPool> pool, std::unique_ptr<Store> store)
    : pool_(std::move(pool)),
      store_(std::move(store)),
      unsaved_(store_ ? nullptr : std::make_unique<Unsaved>(settings, *pool_)),
      simulation_(store_ ? store_->simulation() : unsaved_->simulation),
      records_(store_ ? store_->records() : unsaved_->records),
      replicator_(std::make_unique<Replicator>(simulation_, *pool_)),
      watchers_(std::make_unique<Watchers>(simulation_, *replicator_)),
      roster_(std::make_unique<Roster>(*replicator_)),
      history_(std::make_unique<History>(*this, settings.history_entries)),
      region_names_(std::make_unique<RegionNames>(simulation_.protection())) {}

Game::~Game() = default;

Result<std::unique_ptr<Game>> Game::open(const Settings& settings, const StoreHooks& hooks,
                                         const std::function<Status(Game&)>& furnish) {
  auto pool = std::make_unique<ThreadPool>(settings.threads);
  Result<std::unique_ptr<Store>> opened = std::unique_ptr<Store>();
  if (settings.data_folder) opened = Store::open(settings, *pool, hooks);
  if (!opened) return opened.error();
  std::unique_ptr<Game> game(new Game(settings, std::move(pool), *std::move(opened)));
  Store* store = game->store();
  if (store != nullptr && !store->is_new()) return game;
  Status ready = furnish ? furnish(*game) : Ok{};
  if (ready && hooks.stopping()) ready = Error{"stopped before the new world was made"};
  if (ready && store != nullptr) ready = store->begin();
  if (!ready) return ready.error();
  return game;
}

Status Game::close() { return store_ ? store_->close() : Ok{}; }

Result<Outcome> Game::apply(const Command& command, Pin pin) {
  if (!serves_players(command, pin)) {
    if (const Status writable = check_writable(); !writable) return writable.error();
  }
  Result<Outcome> outcome =
      naming_tick(simulation_, [&] { return simulation_.apply(command, pin); });
  if (outcome && store_) store_->applied(command, pin);
  return outcome;
}

Status Game::load_generated(Column column) {
  const ColumnAddress address = column.address;
  Status loaded =
      naming_tick(simulation_, [&] { return simulation_.load_generated(std::move(column)); });
  if (loaded && store_) {
    const BlockPos corner = ChunkAddress{address.map, address.x, address.y}.origin();
    store_->applied(command::Load{address.map, Box::of(corner)}, Pin::kNo);
  }
  return loaded;
}

std::function<void()> Game::read_ahead(ColumnAddress column) const {
  return store_ ? store_->read_ahead(column) : nullptr;
}

void Game::tick() {
  Stopwatch watch;
  naming_tick(simulation_, [&] {
    simulation_.step([&](Phase phase) { phase_times_.step[raw(phase)] += watch.lap(); });
  });
  if (store_) store_->stepped();
  phase_times_.store += watch.lap();
  publish();
  phase_times_.replication += watch.lap();
  if (rules_ != nullptr) rules_->ticked();
  watch.lap();
  poll();
  phase_times_.store += watch.lap();
}

Status Game::change_record(const RecordChange& change, WhenFull when_full) {
  Status allowed = records_.check(change);
  if (allowed && when_full == WhenFull::kRefuse) allowed = check_writable();
  if (!allowed) return allowed;
  if (store_) store_->changed(change);
  records_.apply(change);
  return Ok{};
}

SaveMark Game::mark() const { return store_ ? store_->mark() : SaveMark{}; }
SaveMark Game::request_durable() { return store_ ? store_->request_durable() : SaveMark{}; }
bool Game::is_durable(SaveMark mark) const { return !store_ || store_->is_durable(mark); }
Status Game::wait_until_durable() { return store_ ? store_->wait_until_durable() : Ok{}; }

Status Game::check_writable() {
  return store_ && when_full_ == WhenFull::kRefuse ? store_->check_writable() : Ok{};
}

void Game::when_durable(std::function<void(const Status&)> done) {
  if (store_) {
    store_->when_durable(std::move(done));
  } else {
    done(Ok{});
  }
}

void Game::poll() {
  if (store_) store_->poll();
}

void Game::publish() {
  naming_tick(simulation_, [&] {
    const Changes changes = simulation_.take_changes();
    replicator_->publish(changes);
    if (rules_ != nullptr) rules_->observe(changes);
    watchers_->update();
  });
}

}  // namespace cindertide
