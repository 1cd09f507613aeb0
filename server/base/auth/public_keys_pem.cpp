#include <fmt/core.h>
#include <openssl/err.h>
#include <openssl/evp.h>
#include <openssl/pem.h>

#include <algorithm>

#include "server/base/auth/public_keys.h"

namespace cindertide {
namespace {

struct PemBlock {
  PublicKey key;
  // Null for a bare key.
  std::shared_ptr<X509> certificate;
};

// Without this callback, OpenSSL would prompt for a passphrase on the terminal.
int no_passphrase(char* /*buffer*/, int /*size*/, int /*writing*/, void* /*user*/) { return -1; }

template <typename Read>
auto* read_pem(std::string_view pem, Read read) {
  const std::unique_ptr<BIO, decltype(&BIO_free)> source(
      BIO_new_mem_buf(pem.data(), static_cast<int>(pem.size())), BIO_free);
  auto* const found = read(source.get(), nullptr, no_passphrase, nullptr);
  ERR_clear_error();
  return found;
}

// Splits the blocks here, as OpenSSL skips one that is damaged or joined to the line before.
std::vector<std::string_view> split_pem(std::string_view pem) {
  constexpr std::string_view kBegin = "-----BEGIN ";
  constexpr std::string_view kEnd = "-----END ";
  constexpr std::string_view kDashes = "-----";
  std::vector<std::string_view> blocks;
  for (std::size_t start = pem.find(kBegin); start != std::string_view::npos;) {
    const std::size_t next = pem.find(kBegin, start + 1);
    std::string_view block = pem.substr(start, next - start);
    if (const std::size_t end = block.find(kEnd); end != std::string_view::npos) {
      const std::size_t dashes = block.find(kDashes, end + kEnd.size());
      if (dashes != std::string_view::npos) block = block.substr(0, dashes + kDashes.size());
    }
    blocks.push_back(block);
    start = next;
  }
  return blocks;
}

bool vouches_for(const PemBlock& issuer, const PemBlock& subject) {
  const bool vouches = issuer.certificate && subject.certificate &&
                       !issuer.key.same_key(subject.key) &&
                       X509_verify(subject.certificate.get(), issuer.key.key.get()) == 1;
  ERR_clear_error();
  return vouches;
}

}  // namespace

Result<PublicKeys> read_pem_keys(std::string_view pem) {
  std::vector<PemBlock> blocks;
  for (const std::string_view text : split_pem(pem)) {
    const std::string_view label = text.substr(0, text.find('\n'));
    const bool is_certificate = label.find("CERTIFICATE") != std::string_view::npos;
    if (!is_certificate && label.find("PUBLIC KEY") == std::string_view::npos) continue;
    if (blocks.size() == kMaxKeysTried) {
      return Error{fmt::format("is over the limit of {} keys in PEM", kMaxKeysTried)};
    }
    PemBlock& block = blocks.emplace_back();
    if (is_certificate) block.certificate = {read_pem(text, PEM_read_bio_X509), X509_free};
    block.key.key = {block.certificate ? X509_get_pubkey(block.certificate.get())
                                       : read_pem(text, PEM_read_bio_PUBKEY),
                     EVP_PKEY_free};
    if (!block.key.key) return Error{fmt::format("has a damaged key: number {}", blocks.size())};
  }
  PublicKeys keys;
  for (const PemBlock& block : blocks) {
    if (std::ranges::none_of(blocks, [&](const auto& other) { return vouches_for(block, other); }))
      keys.push_back(block.key);
  }
  if (keys.empty())
    return Error{"must be public keys or certificates in PEM, or a key set in JSON"};
  return keys;
}

Result<PublicKey> read_private_pem(std::string_view pem) {
  PublicKey pair{.key = {read_pem(pem, PEM_read_bio_PrivateKey), EVP_PKEY_free}};
  if (!pair.key) return Error{"must be a private key in PEM, with no passphrase"};
  return pair;
}

}  // namespace cindertide
