#include "server/base/auth/public_keys.h"

#include <openssl/ec.h>
#include <openssl/err.h>
#include <openssl/evp.h>
#include <openssl/objects.h>

#include <array>

namespace cindertide {
namespace {

constexpr int kMinRsaBits = 2048;
// Verification time grows with the square of the key size.
constexpr int kMaxRsaBits = 8192;
constexpr std::size_t kP256NumberBytes = 32;

const unsigned char* octets_of(std::string_view text) {
  return reinterpret_cast<const unsigned char*>(text.data());
}

// Converts a token's signature, r then s, to the DER that OpenSSL takes. Empty if malformed.
std::string ecdsa_in_der(std::string_view signature) {
  if (signature.size() != 2 * kP256NumberBytes) return {};
  const std::unique_ptr<ECDSA_SIG, decltype(&ECDSA_SIG_free)> pair(ECDSA_SIG_new(), ECDSA_SIG_free);
  ECDSA_SIG_set0(pair.get(), BN_bin2bn(octets_of(signature), kP256NumberBytes, nullptr),
                 BN_bin2bn(octets_of(signature) + kP256NumberBytes, kP256NumberBytes, nullptr));
  std::string der(i2d_ECDSA_SIG(pair.get(), nullptr), '\0');
  auto* next = reinterpret_cast<unsigned char*>(der.data());
  i2d_ECDSA_SIG(pair.get(), &next);
  return der;
}

}  // namespace

std::string name_of(TokenAlgorithm algorithm) {
  constexpr std::array kNames{"HS256", "RS256", "ES256"};
  return kNames.at(static_cast<std::size_t>(algorithm));
}

Status PublicKey::suits(TokenAlgorithm algorithm) const {
  if (algorithm == TokenAlgorithm::kRs256) {
    const int bits = EVP_PKEY_get_bits(key.get());
    if (EVP_PKEY_is_a(key.get(), "RSA") == 1 && kMinRsaBits <= bits && bits <= kMaxRsaBits)
      return Ok{};
    return Error{"jwt.algorithm is RS256, which needs an RSA key of 2048 to 8192 bits"};
  }
  std::array<char, 64> curve{};
  EVP_PKEY_get_group_name(key.get(), curve.data(), curve.size(), nullptr);
  if (std::string_view(curve.data()) == SN_X9_62_prime256v1) return Ok{};
  return Error{"jwt.algorithm is ES256, which needs a key on the curve P-256"};
}

bool PublicKey::has_signed(std::string_view text, std::string_view signature) const {
  const std::string bytes =
      EVP_PKEY_is_a(key.get(), "EC") == 1 ? ecdsa_in_der(signature) : std::string(signature);
  const std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> context(EVP_MD_CTX_new(),
                                                                        EVP_MD_CTX_free);
  const bool valid =
      EVP_DigestVerifyInit(context.get(), nullptr, EVP_sha256(), nullptr, key.get()) == 1 &&
      EVP_DigestVerify(context.get(), octets_of(bytes), bytes.size(), octets_of(text),
                       text.size()) == 1;
  ERR_clear_error();
  return valid;
}

bool PublicKey::same_key(const PublicKey& other) const {
  const bool same = EVP_PKEY_eq(key.get(), other.key.get()) == 1;
  ERR_clear_error();
  return same;
}

}  // namespace cindertide
