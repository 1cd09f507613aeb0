// The public keys that are trusted at present. Logins read them, and where the issuer publishes
// them at a URL, another thread replaces them.
#pragma once

#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <optional>
#include <stop_token>
#include <string_view>

#include "server/base/auth/public_keys.h"

namespace cindertide {

// Thread-safe.
class KeyRing {
 public:
  explicit KeyRing(PublicKeys keys = {}) : keys_(std::move(keys)) {}

  // The keys that may have signed a token with this `kid`, up to kMaxKeysTried. An empty id, in the
  // token or the key, matches any.
  PublicKeys find(std::string_view id) const;
  bool empty() const;

  // Requests a fetch that starts after this call, and returns its number for has_fetched().
  std::uint64_t request_fetch();
  bool has_fetched(std::uint64_t number) const;

  // For the fetching thread. Waits until a fetch is requested or `latest` passes, but at least
  // until `earliest`. Returns false if stopped.
  bool begin_fetch(std::chrono::steady_clock::time_point earliest,
                   std::chrono::steady_clock::time_point latest, const std::stop_token& stop);
  // Replaces the keys. With nullopt, for a failed fetch, the old keys stay.
  void end_fetch(std::optional<PublicKeys> keys);

 private:
  mutable std::mutex mutex_;
  std::condition_variable_any wake_;
  PublicKeys keys_;
  bool requested_ = false;
  std::uint64_t begun_ = 0;
  std::uint64_t ended_ = 0;
};

}  // namespace cindertide
