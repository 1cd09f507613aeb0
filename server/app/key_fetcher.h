// Keeps a key ring filled from the URL at which an issuer publishes its JSON Web Key Set.
#pragma once

#include <chrono>
#include <memory>
#include <thread>

#include "server/config/login_settings.h"

namespace cindertide {

// Fetches on its own thread: at start-up, periodically, and when the ring requests it.
class KeyFetcher {
 public:
  // Pauses run from the end of one fetch to the start of the next.
  static constexpr std::chrono::seconds kMinPause{5};
  static constexpr std::chrono::seconds kPauseAfterFailure{30};
  static constexpr std::chrono::seconds kUsualPause{300};
  static constexpr std::chrono::seconds kFetchPatience{5};

  // `login.key_set_url` must be set.
  explicit KeyFetcher(const LoginSettings& login);

 private:
  void run(const std::stop_token& stop) const;
  Result<PublicKeys> fetch_keys(const std::stop_token& stop) const;

  Url url_;
  TokenAlgorithm algorithm_;
  std::shared_ptr<KeyRing> ring_;
  std::jthread thread_;
};

}  // namespace cindertide
