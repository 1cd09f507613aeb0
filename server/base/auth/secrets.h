// Secrets that the server issues or checks, and the identities that guests get from them.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace cindertide {

inline constexpr std::size_t kMaxIdentityBytes = 255;
// No token's identity may start with it.
inline constexpr std::string_view kGuestPrefix = "guest:";

// 256 random bits, as 64 hex digits.
std::string new_key();
bool is_key(std::string_view text);
// SHA-256, in hex. A table is keyed by this, so that the time of a look-up shows nothing of a key.
std::string fingerprint(std::string_view secret);
// HMAC-SHA256, in hex.
std::string keyed_fingerprint(std::string_view key, std::string_view text);
// Its time shows nothing of where they differ.
bool same_secret(std::string_view a, std::string_view b);

// It follows from the key alone, so the server stores nothing, and it can be shown to anyone.
std::string guest_identity(std::string_view guest_key);

}  // namespace cindertide
