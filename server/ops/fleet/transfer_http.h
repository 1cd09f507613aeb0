// Carries the requests of transfers between servers, by HTTP.
#pragma once

#include <functional>
#include <future>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "server/io/http/site.h"
#include "server/play/transfer/transfers.h"

namespace cindertide {

inline constexpr const char* kTransferPath = "/api/transfer";

// Queues incoming transfer requests for the tick thread.
class Inbox {
 public:
  // Queues only requests signed with `secret`. `is_ready` is called on the network thread.
  Route route(std::string secret, std::function<bool()> is_ready);
  void deliver(Transfers& transfers);

 private:
  struct Exchange;

  std::mutex mutex_;
  std::vector<std::shared_ptr<Exchange>> waiting_;
};

// Sends transfer requests for the tick thread. Only its destructor blocks, for a few seconds.
class TransferSender {
 public:
  // Passes finished replies to `transfers`, and sends the requests that are due.
  void exchange(Transfers& transfers);

 private:
  // Requests in flight, by peer name.
  std::map<std::string, std::future<Result<std::string>>> under_way_;
};

}  // namespace cindertide
