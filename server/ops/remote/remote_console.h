// Runs the commands that come by RCON and /api, as the console would, but for their files.
#pragma once

#include <functional>
#include <string>

#include "server/config/listener_settings.h"
#include "server/ops/remote/command_queue.h"

namespace cindertide {

// For the thread that owns the game.
class RemoteConsole {
 public:
  using Log = std::function<void(const std::string&)>;

  // Commands may name only files inside admin.folder, and none of the server's own.
  RemoteConsole(Game& game, ConsoleOptions options, const AdminSettings& admin, CommandQueue& queue,
                Log log);

  // Returns whether a command was waiting. One that writes is answered once that is durable.
  bool run_next();
  // Tells those still waiting that their commands will not be run.
  void stop();

 private:
  Game& game_;
  ConsoleOptions options_;
  CommandQueue& queue_;
  Log log_;
};

}  // namespace cindertide
