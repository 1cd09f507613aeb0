#include "server/ops/fleet/transfer_http.h"

#include <fmt/core.h>

#include <utility>

#include "server/base/text.h"
#include "server/io/http/fetch.h"

namespace cindertide {
namespace {

constexpr std::chrono::seconds kTransferPatience{3};
constexpr std::size_t kMaxWaitingTransferRequests = 1024;
constexpr const char* kTransferContentType = "application/octet-stream";

Result<std::string> post(const HttpServer& peer, const std::string& request) {
  Result<Fetched> answer =
      fetch({peer, kTransferPath, kTransferPatience, "POST", request, kTransferContentType});
  if (!answer) return answer.error();
  if (answer->status == 200) return std::move(answer->body);
  return Error{fmt::format("it answered {}, {}", answer->status, in_quotes(trimmed(answer->body)))};
}

}  // namespace

struct Inbox::Exchange {
  TransferRequest request;
  std::function<void()> wake;
  std::mutex mutex;
  std::optional<HttpResponse> response;

  void answer(Result<std::string> reply) {
    {
      const std::scoped_lock lock(mutex);
      response = reply ? HttpResponse{200, *std::move(reply), kTransferContentType}
                       : text_response(503, reply.error().message);
    }
    wake();
  }

  std::optional<HttpResponse> take() {
    const std::scoped_lock lock(mutex);
    return std::exchange(response, std::nullopt);
  }
};

Route Inbox::route(std::string secret, std::function<bool()> is_ready) {
  return {"POST",
          [this, secret = std::move(secret), is_ready = std::move(is_ready)](
              const HttpRequest& http, const Caller& caller) -> HttpResponse {
            if (secret.empty())
              return text_response(404, "transfers are off until transfer.secret is set");
            Result<TransferRequest> request = open_request(secret, http.body);
            if (!request) return text_response(403, request.error().message);
            const std::scoped_lock lock(mutex_);
            if (!is_ready() || waiting_.size() >= kMaxWaitingTransferRequests)
              return text_response(503, "the server is not ready");
            const auto exchange = std::make_shared<Exchange>();
            exchange->request = *std::move(request);
            exchange->wake = caller.wake;
            waiting_.push_back(exchange);
            return {.later = [exchange] { return exchange->take(); }};
          }};
}

void Inbox::deliver(Transfers& transfers) {
  std::vector<std::shared_ptr<Exchange>> exchanges;
  {
    const std::scoped_lock lock(mutex_);
    exchanges.swap(waiting_);
  }
  for (const std::shared_ptr<Exchange>& exchange : exchanges) {
    transfers.arrivals().receive(
        std::move(exchange->request),
        [exchange](Result<std::string> reply) { exchange->answer(std::move(reply)); });
  }
}

void TransferSender::exchange(Transfers& transfers) {
  for (auto next = under_way_.begin(); next != under_way_.end();) {
    const bool done = next->second.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
    if (done) transfers.departures().receive(next->first, next->second.get());
    next = done ? under_way_.erase(next) : std::next(next);
  }
  for (auto& [peer, request] : transfers.departures().take_requests()) {
    under_way_[peer->name] = std::async(std::launch::async, post, peer->api, std::move(request));
  }
}

}  // namespace cindertide
