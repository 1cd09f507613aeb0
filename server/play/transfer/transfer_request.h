// What two servers say to each other about transfers, and the tickets, all signed with their
// secret.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sim/core/result.h"
#include "sim/core/vec3.h"

namespace cindertide {

inline constexpr std::size_t kMaxTransferRequestBytes = std::size_t{128} << 10U;

// Where on the other server.
struct Destination {
  // A name or an id. Empty is the first.
  std::string map;
  // With none, the map's spawn point.
  std::optional<Vec3> position;
};

// All that a player takes along.
struct PlayerData {
  double health = 0;
  // As export_player_data gives it.
  std::string script_data;
};

// One transfer.
struct Trip {
  std::string id;
  std::string identity;
  std::string name;
  // None for a client who only follows a player that has gone already.
  std::optional<Destination> destination;
  // The source has let go for good. Until then the trip is an offer.
  bool committed = false;
  PlayerData player_data;
};

struct TransferRequest {
  std::string from;
  std::string to;
  // Of the target's process, as its last reply gave it. A request from before a restart is void.
  std::string epoch;
  // The reply repeats it.
  std::string nonce;
  std::vector<Trip> trips;
};

struct Verdict {
  enum class Kind : std::uint8_t {
    kRefused,
    kExpected,  // A seat is held, and the ticket works.
    kPresent,   // The client has shown the ticket, and waits.
    kTaken,     // It is on the target's disk.
  };
  Kind kind{};
  std::string reason;
};

struct TransferReply {
  std::string epoch;
  std::string nonce;
  // By the trips' ids.
  std::map<std::string, Verdict> verdicts;
};

std::string seal_request(std::string_view secret, const TransferRequest& request);
Result<TransferRequest> open_request(std::string_view secret, std::string_view bytes);
std::string seal_reply(std::string_view secret, const TransferReply& reply);
Result<TransferReply> open_reply(std::string_view secret, std::string_view bytes);

// For a record.
std::string encode_trip(const Trip& trip);
std::optional<Trip> decode_trip(std::string_view bytes);

std::string make_ticket(std::string_view secret, std::string_view target,
                        const std::string& trip_id);
// The trip's id, if the ticket was made for this target.
std::optional<std::string> read_ticket(std::string_view secret, std::string_view target,
                                       std::string_view ticket);

}  // namespace cindertide
