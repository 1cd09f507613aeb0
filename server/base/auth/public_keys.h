// The public keys that sign tokens, as PEM files and JSON Web Key Sets give them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "sim/core/result.h"

struct evp_pkey_st;

namespace cindertide {

// The most keys tried for one token, and so the most in a PEM file, whose keys have no ids.
inline constexpr std::size_t kMaxKeysTried = 16;
inline constexpr std::size_t kMaxKeysInSet = 256;
inline constexpr std::size_t kMaxKeyFileBytes = std::size_t{1} << 20U;

enum class TokenAlgorithm : std::uint8_t { kHs256, kRs256, kEs256 };

// As in a token's header, such as "RS256".
std::string name_of(TokenAlgorithm algorithm);

struct PublicKey {
  // Its `kid`, or empty.
  std::string id;
  std::shared_ptr<evp_pkey_st> key;

  // Fails, naming the kind of key needed, if this key cannot be used with the algorithm.
  Status suits(TokenAlgorithm algorithm) const;
  // `signature` is in the form of RFC 7518, without its base64.
  bool has_signed(std::string_view text, std::string_view signature) const;
  bool same_key(const PublicKey& other) const;
};

using PublicKeys = std::vector<PublicKey>;

// These readers' errors are written to follow the source's name: "... has a damaged key".

// Reads every public key and certificate, except a certificate that issued another in the text.
Result<PublicKeys> read_pem_keys(std::string_view pem);
// The public half of a private key.
Result<PublicKey> read_private_pem(std::string_view pem);
// Reads the keys that can verify `algorithm`, possibly none. Others are skipped, as RFC 7517,
// section 5, asks.
Result<PublicKeys> read_key_set(std::string_view json, TokenAlgorithm algorithm);

}  // namespace cindertide
