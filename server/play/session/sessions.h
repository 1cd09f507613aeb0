// Every client of a game. Bytes go in and bytes come out, and the caller supplies the time, so the
// same code runs on real sockets and on a fake network.
#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <string>

#include "server/base/log.h"
#include "server/config/session_settings.h"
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
  Sessions(Game& game, const SessionSettings& settings, Log log);
  ~Sessions();
  Sessions(const Sessions&) = delete;
  Sessions& operator=(const Sessions&) = delete;

  // These three are phases of run_tick. The first reads messages, and lets clients join and leave.
  void take_input(const Inbound& inbound, std::chrono::steady_clock::time_point now, Outbound& out);
  // Makes the players' edits, steers their bodies, and loads the land around them.
  void apply_input();
  void send(Outbound& out);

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
