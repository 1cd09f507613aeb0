// Keeps a key ring filled from the URL at which an issuer publishes its JSON Web Key Set.
#pragma once

#include <chrono>
#include <memory>
#include <thread>

#include "server/config/login_settings.h"

namespace cindertide {

// On a thread of its own, which fetches at once, then from time to time, and when the ring asks.
class KeyFetcher {
 public:
  // From the end of one fetch to the start of the next.
  static constexpr std::chrono::seconds kMinPause{5};
  static constexpr std::chrono::seconds kPauseAfterFailure{30};
  static constexpr std::chrono::seconds kUsualPause{300};
  static constexpr std::chrono::seconds kFetchPatience{5};

  // `login` has a key_set_url.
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
