#include "tests/server/soak/simulated_server.h"

#include "server/app/tick/tick.h"
#include "server/config/settings.h"
#include "server/world/store/store.h"
#include "sim/generator/generator.h"
#include "tests/server/soak/require.h"

namespace cindertide {

namespace fs = std::filesystem;

SimulatedServer::SimulatedServer(fs::path folder)
    : folder_(std::move(folder)),
      settings_(required(
          load_settings({.overrides = {"world.size=1024", "world.height=64", "sim.threads=1",
                                       "net.view_radius=1", "store.checkpoint_seconds=5"}}))),
      centre_(block_of(spawn_point(settings_.maps.front()))) {
  centre_.z = std::max(centre_.z, 4);
  settings_.data_folder = folder_ / "live";
  open();
  furnish();
  start_sessions();
}

void SimulatedServer::open() { game_ = required(Game::open(settings_, {})); }

void SimulatedServer::start_sessions() {
  sessions_ = std::make_unique<Sessions>(
      *game_, session_settings(settings_),
      [this](LogLevel, const std::string& line) { log_ += line + '\n'; });
}

Outbound SimulatedServer::tick(const Inbound& inbound, std::chrono::steady_clock::time_point now) {
  required(game_->store()->wait_until_idle());
  return run_tick(*game_, sessions_.get(), inbound, now);
}

void SimulatedServer::fill(Box box, const std::string& substance) {
  required(game_->submit(command::Fill{{},
                                       {centre_ + box.low, centre_ + box.high},
                                       settings_.catalog.find_substance(substance).value()}));
}

void SimulatedServer::furnish() {
  constexpr int kEdge = kHalfWidth;
  fill({{-kEdge, -kEdge, -4}, {kEdge - 1, kEdge - 1, 4}}, "stone");
  fill({{1 - kEdge, 1 - kEdge, -1}, {kEdge - 2, kEdge - 2, -1}}, "grass");
  fill({{1 - kEdge, 1 - kEdge, 0}, {kEdge - 2, kEdge - 2, 4}}, "air");
  // The field would take hours to drain through a hole in its wall.
  int walls = 0;
  for (const int side : {-kEdge, kEdge - 1}) {
    for (const Box& wall : {Box{{side, -kEdge, -4}, {side, kEdge - 1, 4}},
                            Box{{-kEdge, side, -4}, {kEdge - 1, side, 4}}}) {
      required(game_->submit(command::Protect{
          {"wall " + std::to_string(++walls), {}, {centre_ + wall.low, centre_ + wall.high}}}));
    }
  }
  const EntityKindId crate = settings_.catalog.find_entity_kind("crate").value();
  for (int x = 8 - kEdge; x < kEdge; x += 16) {
    for (int y = 8 - kEdge; y < kEdge; y += 16) {
      fill({{x, y, 0}, {x + 3, y + 2, 0}}, "stone");
      fill({{x + 1, y, 1}, {x + 1, y, 4}}, "wood");
      const Vec3 beside{centre_.x + x - 1.5, centre_.y + y + 0.5, centre_.z + 0.0};
      required(game_->submit(command::Spawn{crate, {}, beside}));
    }
  }
}

void SimulatedServer::freeze_disk() {
  game_->publish();
  required(game_->wait_until_durable());
  required(game_->store()->wait_until_idle());
  fs::copy(folder_ / "live", folder_ / "frozen", fs::copy_options::recursive);
  frozen_ = Frozen{game_->simulation().tick(), game_->simulation().hash()};
}

void SimulatedServer::crash_and_recover() {
  const Frozen frozen = std::exchange(frozen_, std::nullopt).value();
  sessions_.reset();
  game_.reset();
  fs::remove_all(folder_ / "live");
  fs::rename(folder_ / "frozen", folder_ / "live");
  open();
  require(game_->simulation().tick() == frozen.tick && game_->simulation().hash() == frozen.hash,
          "recovery did not give the world of tick " + std::to_string(raw(frozen.tick)));
  start_sessions();
}

}  // namespace cindertide
