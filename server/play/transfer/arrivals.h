// The target server's side of transfers. It reserves a seat for each offer, lets the client wait
// with its ticket, and accepts the player only once the source has committed.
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
  // Called with the signed reply, or an error.
  using Answer = std::function<void(Result<std::string>)>;

  explicit Arrivals(TransferContext& context);

  // Queues a request. It is answered after the next tick(), once its changes are durable.
  void receive(TransferRequest request, Answer answer);
  void tick(Seating& seating);

  // The trip that the ticket is for. Only the first `connection` to present a ticket may use it.
  Result<const Trip*> show(const std::string& ticket, std::uint64_t connection);
  // Call every tick while the trip's client waits. Returns true once, when the client may enter,
  // which invalidates `trip`.
  bool wait(const Trip& trip);

  // The number of seats reserved for offers, not counting those for the identity `except`.
  std::size_t seats_held(const std::string& except = {}) const;
  bool busy() const { return !offers_.empty(); }

 private:
  struct Offer {
    Trip trip;
    Tick renewed{};
    std::optional<std::uint64_t> connection;
    std::optional<Tick> last_waited;
    // Set once the trip is committed.
    std::optional<SaveMark> saved;
  };

  void answer(const TransferRequest& request, const Answer& send, Seating& seating);
  Verdict consider(const Trip& trip, const Seating& seating);
  std::optional<std::string> objection(const Trip& trip, const Seating& seating) const;
  Status take(const Trip& trip, const std::string& source, Seating& seating);

  TransferContext& context_;
  std::string epoch_;
  std::vector<std::pair<TransferRequest, Answer>> requests_;
  // By trip id.
  std::map<std::string, Offer> offers_;
};

}  // namespace cindertide
