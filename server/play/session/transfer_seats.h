// Implements Seating, through which transfers between servers send and remove players.
#pragma once

#include "server/play/session/seats.h"
#include "server/play/transfer/transfer_context.h"

namespace cindertide {

// The map on which a transferred player is to spawn, or null if no arrival is pending.
const MapSpec* landing_map(const Game& game, const std::string& identity);
// Applies any pending arrival's data to a new body in the roster. A failure keeps it pending.
Status land(Game& game, const Body& body, const std::string& identity);

class TransferSeats : public Seating {
 public:
  TransferSeats(SessionContext& context, Seats& seats) : context_(context), seats_(seats) {}

  std::size_t free_seats() const override;
  bool is_seated(const std::string& identity) const override;
  bool send_away(EntityId player, const message::Transfer& transfer) override;
  Unseated unseat(const std::string& identity) override;

 private:
  SessionContext& context_;
  Seats& seats_;
};

}  // namespace cindertide
