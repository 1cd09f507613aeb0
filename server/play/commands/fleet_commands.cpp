// The commands of a server that is one of many.
#include <nlohmann/json.hpp>

#include "server/play/commands/commands.h"
#include "server/play/commands/naming.h"
#include "server/play/transfer/transfers.h"

namespace cindertide::handler {
namespace {

Result<Departures*> departures_of(Game& game) {
  if (game.transfers() != nullptr) return &game.transfers()->departures();
  return Error{"transfers need `serve`, with transfer.secret and a [[peer]]"};
}

}  // namespace

Result<Json> transfer(const Call& call) {
  const Arguments& given = call.arguments;
  const Result<Departures*> departures = departures_of(call.game);
  if (!departures) return departures.error();
  const Result<EntityId> player = name_player(call, given.get<std::string>("PLAYER"));
  if (!player) return player.error();
  Destination destination{given.find<std::string>("map").value_or("")};
  if (const auto z = given.find<double>("Z")) {
    destination.position = Vec3{given.get<double>("X"), given.get<double>("Y"), *z};
  } else if (given.find<double>("X")) {
    return Error{"a point needs X, Y and Z"};
  }
  const Status started =
      (*departures)->start(*player, given.get<std::string>("SERVER"), std::move(destination));
  if (!started) return started.error();
  return Json{{"entity", *player}};
}

Result<Json> recall(const Call& call) {
  const Result<Departures*> departures = departures_of(call.game);
  if (!departures) return departures.error();
  const Result<bool> restored = (*departures)->recall(call.arguments.get<std::string>("IDENTITY"));
  if (!restored) return restored.error();
  return Json{{"restored", *restored}};
}

Result<Json> shutdown(const Call& call) {
  call.game.request_shutdown();
  return Json{{"ok", true}};
}

}  // namespace cindertide::handler
