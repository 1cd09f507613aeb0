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

// Where requests that have come wait for the world's thread.
class Inbox {
 public:
  // Only a request that is signed with the secret waits. `is_ready` is called on the network's
  // thread.
  Route route(std::string secret, std::function<bool()> is_ready);
  void deliver(Transfers& transfers);

 private:
  struct Exchange;

  std::mutex mutex_;
  std::vector<std::shared_ptr<Exchange>> waiting_;
};

// For the world's thread, which it never holds up, except for a few seconds at its end.
class TransferSender {
 public:
  // Hands over the answers that have come, and sends the requests that are due.
  void exchange(Transfers& transfers);

 private:
  // By the peer's name.
  std::map<std::string, std::future<Result<std::string>>> under_way_;
};

}  // namespace cindertide
