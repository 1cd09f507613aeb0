// Every client of a game. Bytes go in and bytes come out, and the caller supplies the time, so the
// same code runs on real sockets and on a fake network.
#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <string>

#include "server/config/settings.h"
#include "server/io/net/traffic.h"
#include "server/play/session/counters.h"

namespace cindertide {

class Game;

// For the thread that owns the game, which must outlive it.
class Sessions {
 public:
  // Connections that are not yet players.
  static constexpr std::size_t kMaxHandshakes = 4096;
  static constexpr std::size_t kJoinsPerTick = 16;

  // What a client wrote reaches the log only quoted and escaped.
  Sessions(Game& game, const Settings& settings, Log log);
  ~Sessions();
  Sessions(const Sessions&) = delete;
  Sessions& operator=(const Sessions&) = delete;

  // Takes what has come, ticks the game once, and gives what is to go.
  Outbound tick(const Inbound& inbound, std::chrono::steady_clock::time_point now);
  // Says goodbye to everyone.
  Outbound stop();

  // The password and keys for later logins.
  void replace_credentials(const LoginSettings& settings);

  const SessionCounters& counters() const;

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace cindertide
