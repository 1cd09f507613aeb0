#include "server/app/key_fetcher.h"

#include <fmt/core.h>
#include <spdlog/spdlog.h>

#include "server/base/auth/key_ring.h"
#include "server/base/text.h"
#include "server/io/http/fetch.h"

namespace cindertide {
namespace {

std::string describe_fetch(const Result<PublicKeys>& keys, TokenAlgorithm algorithm) {
  if (!keys)
    return "cannot fetch jwt.public_key, so its keys stay as they are: " + keys.error().message;
  if (keys->empty()) {
    return "jwt.public_key has no key that checks " + name_of(algorithm) +
           " (jwt.algorithm), so every token is refused";
  }
  std::string text = "fetched jwt.public_key, whose keys are";
  for (const PublicKey& key : *keys) text += " " + in_quotes(key.id);
  return text;
}

}  // namespace

KeyFetcher::KeyFetcher(const LoginSettings& login)
    : url_(*login.key_set_url),
      algorithm_(login.tokens.algorithm),
      ring_(login.tokens.public_keys),
      thread_([this](const std::stop_token& stop) { run(stop); }) {}

void KeyFetcher::run(const std::stop_token& stop) const {
  auto earliest = std::chrono::steady_clock::now();
  auto latest = earliest;
  std::string logged;
  while (ring_->begin_fetch(earliest, latest, stop)) {
    const Result<PublicKeys> keys = fetch_keys(stop);
    if (stop.stop_requested()) return;
    ring_->end_fetch(keys ? std::optional(*keys) : std::nullopt);
    const bool usable = keys && !keys->empty();
    if (std::string news = describe_fetch(keys, algorithm_); news != logged) {
      spdlog::log(usable ? spdlog::level::info : spdlog::level::warn, "{}", news);
      logged = std::move(news);
    }
    const auto now = std::chrono::steady_clock::now();
    earliest = now + kMinPause;
    latest = now + (usable ? kUsualPause : kPauseAfterFailure);
  }
}

Result<PublicKeys> KeyFetcher::fetch_keys(const std::stop_token& stop) const {
  const Result<Fetched> answer = fetch({.server = url_.server,
                                        .path = url_.path,
                                        .patience = kFetchPatience,
                                        .may_use_proxy = !is_loopback(url_.server.host),
                                        .stop = stop});
  if (!answer) return answer.error();
  if (answer->status != 200) {
    return Error{fmt::format("the answer has status {}{}", answer->status,
                             answer->status / 100 == 3 ? ", and redirects are not followed" : "")};
  }
  Result<PublicKeys> keys = read_key_set(answer->body, algorithm_);
  if (!keys) return Error{"the answer " + keys.error().message};
  return keys;
}

}  // namespace cindertide
