// The target's end of transfers. It holds a seat for each offer, lets the client wait with its
// ticket, and takes the player only when the source has let go.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "server/play/transfer/transfer_context.h"

namespace cindertide {

class Arrivals {
 public:
  // With a sealed reply.
  using Answer = std::function<void(Result<std::string>)>;

  explicit Arrivals(TransferContext& context);

  // It is answered after the next tick(), once what it changed is durable.
  void receive(TransferRequest request, Answer answer);
  void tick(Seating& seating);

  // Whose ticket this is. The first `connection` to show a ticket is the only one that may.
  Result<const Trip*> show(const std::string& ticket, std::uint64_t connection);
  // Call it at every tick while that client waits. It is true once, when the client may enter, and
  // the trip is then gone.
  bool wait(const Trip& trip);

  // For the offers, leaving out those of one identity.
  std::size_t seats_held(const std::string& except = {}) const;
  bool busy() const { return !offers_.empty(); }

 private:
  struct Offer {
    Trip trip;
    Tick renewed{};
    std::optional<std::uint64_t> connection;
    std::optional<Tick> last_waited;
    // Once it is committed.
    std::optional<SaveMark> saved;
  };

  void answer(const TransferRequest& request, const Answer& send, Seating& seating);
  Verdict consider(const Trip& trip, const Seating& seating);
  std::optional<std::string> objection(const Trip& trip, const Seating& seating) const;
  Status take(const Trip& trip, const std::string& source, Seating& seating);

  TransferContext& context_;
  std::string epoch_;
  std::vector<std::pair<TransferRequest, Answer>> requests_;
  // By the trips' ids.
  std::map<std::string, Offer> offers_;
};

}  // namespace cindertide
