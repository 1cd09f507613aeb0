// The seats, as transfers between servers see them.
#pragma once

#include "server/play/session/seats.h"
#include "server/play/transfer/transfer_context.h"

namespace cindertide {

// The map that a player was sent to, or null unless they have yet to land.
const MapSpec* landing_map(const Game& game, const std::string& identity);
// Gives a new body in the roster whatever its player brought. After a failure, that is still kept.
Status land(Game& game, const Body& body, const std::string& identity);

class TransferSeats : public Seating {
 public:
  TransferSeats(SessionContext& context, Seats& seats) : context_(context), seats_(seats) {}

  std::size_t free_seats() const override;
  bool is_seated(const std::string& identity) const override;
  bool send_away(EntityId player, const message::Transfer& transfer) override;
  Remains unseat(const std::string& identity) override;

 private:
  SessionContext& context_;
  Seats& seats_;
};

}  // namespace cindertide
