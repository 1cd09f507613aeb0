// Runs Agones on its own thread, so that a slow sidecar never delays a tick.
#pragma once

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <thread>

#include "server/ops/fleet/agones.h"

namespace cindertide {

class AgonesThread {
 public:
  // `health` must outlive it.
  AgonesThread(const Settings& settings, const Health& health, Log log)
      : agones_(settings.fleet.agones, settings.net.max_players, std::move(log)),
        thread_([this, &health](const std::stop_token& stop) { run(health, stop); }) {}

  // Call it every tick, so that a player who joins is seen even if another leaves in that second.
  void report(MatchState match) {
    const std::scoped_lock lock(mutex_);
    match.joins = match_.joins + (match.players - std::min(match.players, match_.players));
    match_ = match;
  }

 private:
  void run(const Health& health, const std::stop_token& stop) {
    for (std::unique_lock lock(mutex_); !stop.stop_requested();) {
      const MatchState match = match_;
      lock.unlock();
      agones_.step(health.condition(), match, Agones::Clock::now());
      lock.lock();
      wake_.wait_for(lock, stop, Agones::kPeriod, [] { return false; });
    }
    agones_.finish();
  }

  Agones agones_;
  std::mutex mutex_;
  std::condition_variable_any wake_;
  MatchState match_;
  std::jthread thread_;
};

}  // namespace cindertide
