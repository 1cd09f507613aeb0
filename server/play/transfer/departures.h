// The source's end of transfers. It alone decides whether a player goes: the player stays here
// until the target says that the client is waiting there, and from then on is the target's.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "server/play/transfer/transfer_context.h"

namespace cindertide {

class Departures {
 public:
  // It takes up the deliveries that the last run left unconfirmed.
  explicit Departures(TransferContext& context);

  // Success means only that the peer will be asked.
  Status start(EntityId player, const std::string& peer, Destination destination);
  // Forgets where a player went, and takes back what was never confirmed. True if there was any.
  Result<bool> recall(const std::string& identity);
  void tick(Seating& seating);

  // Each must get one receive(), and until then its peer is sent no other.
  std::vector<std::pair<const PeerSettings*, std::string>> take_requests();
  void receive(const std::string& peer, Result<std::string> reply);

  // Whether the player lives on another server.
  bool is_away(const std::string& identity) const;
  // For one who is away. Ask at every tick until it gives the way there, or fails.
  Result<std::optional<message::Transfer>> forward(const std::string& identity,
                                                   const std::string& name);
  // Who lately left with this resume key. The trip has only an identity and a name.
  const Trip* owner_of(const std::string& resume_key) const;

  // Transfers that have neither failed nor been confirmed.
  std::size_t unsettled() const { return departures_.size(); }

 private:
  enum class SessionContext : std::uint8_t { kOffering, kTicketed, kSaving, kDelivering, kFailed };

  struct Departure {
    const PeerSettings* peer = nullptr;
    Trip trip;
    SessionContext context = SessionContext::kOffering;
    // Of the first two stages.
    Tick deadline{};
    EntityId player{};
    SaveMark saved{};
    // For a trip with no destination: its ticket, until the client is given it; or why it has none.
    std::optional<Result<message::Transfer>> news;

    bool is_posted() const {
      return context != SessionContext::kSaving && context != SessionContext::kFailed;
    }
  };

  struct Line {
    std::string epoch;
    // Of the request that is under way.
    std::string nonce;
    std::optional<Result<std::string>> reply;
    Tick next_request{};
    // The identity that the last request ended with.
    std::string cursor;
    // Why the last request had no reply, or its delivery was refused.
    std::string trouble;
  };

  const PeerSettings* find_peer(std::string_view name) const;
  Departure& add(const PeerSettings& peer, Trip trip);
  std::optional<TransferRequest> compose(const PeerSettings& peer, Line& line) const;
  void read_reply(const std::string& peer, Line& line, const Result<std::string>& sealed,
                  Seating& seating);
  void note_trouble(const std::string& peer, const std::string& cause);

  // These give false if the departure is over.
  bool check(Departure& departure);
  bool obey(Departure& departure, const Verdict& verdict, Seating& seating);
  bool issue_ticket(Departure& departure, Seating& seating);
  bool commit(Departure& departure, Seating& seating);
  bool fail(Departure& departure, const std::string& cause);

  TransferContext& context_;
  // By identity.
  std::map<std::string, Departure> departures_;
  // By the peer's name.
  std::map<std::string, Line> lines_;
  // By the resume key's fingerprint, with when it is forgotten.
  std::map<std::string, std::pair<Trip, Tick>> gone_;
  // For the script, which must not run while the departures are being walked.
  std::vector<std::pair<EntityId, std::string>> failures_;
};

}  // namespace cindertide
