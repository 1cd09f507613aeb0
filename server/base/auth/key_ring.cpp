#include "server/base/auth/key_ring.h"

namespace cindertide {

PublicKeys KeyRing::find(std::string_view id) const {
  const std::scoped_lock lock(mutex_);
  PublicKeys found;
  for (const PublicKey& key : keys_) {
    if (found.size() == kMaxKeysTried) break;
    if (id.empty() || key.id.empty() || key.id == id) found.push_back(key);
  }
  return found;
}

bool KeyRing::empty() const {
  const std::scoped_lock lock(mutex_);
  return keys_.empty();
}

std::uint64_t KeyRing::request_fetch() {
  const std::scoped_lock lock(mutex_);
  requested_ = true;
  wake_.notify_all();
  return begun_ + 1;
}

bool KeyRing::has_fetched(std::uint64_t number) const {
  const std::scoped_lock lock(mutex_);
  return ended_ >= number;
}

bool KeyRing::begin_fetch(std::chrono::steady_clock::time_point earliest,
                          std::chrono::steady_clock::time_point latest,
                          const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  wake_.wait_until(lock, stop, earliest, [] { return false; });
  wake_.wait_until(lock, stop, latest, [&] { return requested_; });
  requested_ = false;
  ++begun_;
  return !stop.stop_requested();
}

void KeyRing::end_fetch(std::optional<PublicKeys> keys) {
  const std::scoped_lock lock(mutex_);
  if (keys) keys_ = *std::move(keys);
  ended_ = begun_;
}

}  // namespace cindertide
