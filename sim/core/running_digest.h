// A digest of a keyed collection that rehashes only the items that changed.
#pragma once

#include <cstdint>
#include <map>
#include <set>

namespace cindertide {

// The digest is the sum of the items' own, so it depends on no order. The owner of the collection
// reports each change, which is cheap: nothing is hashed until `take`.
template <typename Key>
class RunningDigest {
 public:
  // The item was added or changed.
  void touch(const Key& key) { stale_.insert(key); }

  // The item was removed.
  void forget(const Key& key) {
    stale_.erase(key);
    if (const auto known = known_.extract(key)) sum_ -= known.mapped();
  }

  // Calls digest_of(key) for each item that was touched since the last call.
  template <typename DigestOf>
  std::uint64_t take(DigestOf digest_of) const {
    for (const Key& key : stale_) {
      std::uint64_t& known = known_[key];
      sum_ -= known;
      known = digest_of(key);
      sum_ += known;
    }
    stale_.clear();
    return sum_;
  }

 private:
  mutable std::set<Key> stale_;
  mutable std::map<Key, std::uint64_t> known_;
  mutable std::uint64_t sum_ = 0;
};

}  // namespace cindertide
