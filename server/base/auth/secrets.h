// Secrets that the server issues or checks, and the identities that guests get from them.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace cindertide {

inline constexpr std::size_t kMaxIdentityBytes = 255;
// No token's identity may start with this prefix.
inline constexpr std::string_view kGuestPrefix = "guest:";

// 256 random bits, as 64 hex digits.
std::string new_key();
bool is_key(std::string_view text);
// SHA-256, in hex. Tables of secrets use it as their key, so look-up time leaks nothing.
std::string fingerprint(std::string_view secret);
// HMAC-SHA256, in hex.
std::string keyed_fingerprint(std::string_view key, std::string_view text);
// Compares in constant time.
bool same_secret(std::string_view a, std::string_view b);

// A hash of the key, so the server stores nothing and the identity is safe to show.
std::string guest_identity(std::string_view guest_key);

}  // namespace cindertide
