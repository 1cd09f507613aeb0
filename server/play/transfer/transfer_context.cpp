#include "server/play/transfer/transfer_context.h"

#include <tuple>

#include "server/base/text.h"

namespace cindertide {

const MapSpec* find_destination(const World& world, const Destination& destination) {
  for (const MapSpec& map : world.maps()) {
    if (destination.map.empty() || equal_ignoring_case(destination.map, map.name) ||
        parse_integer(destination.map) == raw(map.id)) {
      return &map;
    }
  }
  return nullptr;
}

Status unpack(Game& game, const Trip& trip) {
  Status kept = game.change_record({kLandingTable, trip.identity, encode_trip(trip)});
  if (kept) erase_record(game, kAwayTable, trip.identity);
  return kept;
}

std::optional<Trip> find_landing(const Game& game, const std::string& identity) {
  const auto record = game.records().find(kLandingTable, identity);
  return record ? decode_trip(*record) : std::nullopt;
}

void erase_record(Game& game, const char* table, const std::string& key) {
  if (game.records().find(table, key))
    std::ignore = game.change_record({table, key}, WhenFull::kKeep);
}

}  // namespace cindertide
