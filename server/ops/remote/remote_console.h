// Runs commands from RCON and /api as the console would, but with restricted file access.
#pragma once

#include <functional>
#include <string>

#include "server/config/listener_settings.h"
#include "server/ops/remote/command_queue.h"

namespace cindertide {

// Tick thread only.
class RemoteConsole {
 public:
  using Log = std::function<void(const std::string&)>;

  // Commands may name only files inside admin.folder, and none of the server's own.
  RemoteConsole(Game& game, ConsoleOptions options, const AdminSettings& admin, CommandQueue& queue,
                Log log);

  // Runs the next command, or returns false if none waits. A write is answered once durable.
  bool run_next();
  // Answers the commands still queued with an error, without running them.
  void stop();

 private:
  Game& game_;
  ConsoleOptions options_;
  CommandQueue& queue_;
  Log log_;
};

}  // namespace cindertide
