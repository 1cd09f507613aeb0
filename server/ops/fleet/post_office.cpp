#include "server/ops/fleet/post_office.h"

#include <utility>

#include "server/base/text.h"
#include "server/io/http/fetch.h"

namespace cindertide {
namespace {

constexpr std::chrono::seconds kLetterPatience{3};
constexpr std::size_t kMaxWaitingLetters = 1024;
constexpr const char* kLetterType = "application/octet-stream";

Result<std::string> post(const HttpServer& peer, const std::string& letter) {
  Result<Fetched> answer =
      fetch({peer, kTransferPath, kLetterPatience, "POST", letter, kLetterType});
  if (!answer) return answer.error();
  if (answer->status == 200) return std::move(answer->body);
  return Error{"it answered " + std::to_string(answer->status) + ", " +
               in_quotes(trimmed(answer->body))};
}

}  // namespace

struct Inbox::Errand {
  Letter letter;
  std::function<void()> wake;
  std::mutex mutex;
  std::optional<HttpResponse> response;

  void answer(Result<std::string> reply) {
    {
      const std::scoped_lock lock(mutex);
      response = reply ? HttpResponse{200, *std::move(reply), kLetterType}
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
              const HttpRequest& request, const Caller& caller) -> HttpResponse {
            if (secret.empty())
              return text_response(404, "transfers are off until transfer.secret is set");
            Result<Letter> letter = open_letter(secret, request.body);
            if (!letter) return text_response(403, letter.error().message);
            const std::scoped_lock lock(mutex_);
            if (!is_ready() || waiting_.size() >= kMaxWaitingLetters)
              return text_response(503, "the server is not ready");
            const auto errand = std::make_shared<Errand>();
            errand->letter = *std::move(letter);
            errand->wake = caller.wake;
            waiting_.push_back(errand);
            return {.later = [errand] { return errand->take(); }};
          }};
}

void Inbox::deliver(Transfers& transfers) {
  std::vector<std::shared_ptr<Errand>> errands;
  {
    const std::scoped_lock lock(mutex_);
    errands.swap(waiting_);
  }
  for (const std::shared_ptr<Errand>& errand : errands) {
    transfers.arrivals().receive(std::move(errand->letter), [errand](Result<std::string> reply) {
      errand->answer(std::move(reply));
    });
  }
}

void Courier::exchange(Transfers& transfers) {
  for (auto next = under_way_.begin(); next != under_way_.end();) {
    const bool done = next->second.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
    if (done) transfers.departures().receive(next->first, next->second.get());
    next = done ? under_way_.erase(next) : std::next(next);
  }
  for (auto& [peer, letter] : transfers.departures().take_letters()) {
    under_way_[peer->name] = std::async(std::launch::async, post, peer->api, std::move(letter));
  }
}

}  // namespace cindertide
