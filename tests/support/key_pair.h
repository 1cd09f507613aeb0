// A key pair that the openssl program makes, and its public half as PEM and as a JSON Web Key.
#pragma once

#include <cstdlib>
#include <stdexcept>
#include <string>

#include "tests/support/files.h"

namespace cindertide {

class KeyPair {
 public:
  enum class Kind : bool { kP256, kRsa };

  explicit KeyPair(Kind kind = Kind::kP256) : kind_(kind) {
    shell(kind == Kind::kRsa
              ? "openssl genpkey -algorithm RSA -out key"
              : "openssl genpkey -algorithm EC -pkeyopt ec_paramgen_curve:P-256 -out key");
  }

  std::string private_file() const { return folder_.path() / "key"; }
  std::string public_pem() const { return shell("openssl pkey -in key -pubout"); }

  // `more` is members, each with a comma after it.
  std::string jwk(const std::string& id, const std::string& more = "") const {
    // The numbers are at fixed places from the end of the key's DER.
    const auto part = [&](int from_end, int size) {
      return shell("openssl pkey -in key -pubout -outform DER | tail -c" +
                   std::to_string(from_end) + " | head -c" + std::to_string(size) +
                   " | basenc --base64url -w0 | tr -d =");
    };
    return "{" + more + R"("kid":")" + id +
           (kind_ == Kind::kRsa ? R"(","kty":"RSA","e":"AQAB","n":")" + part(261, 256)
                                : R"(","kty":"EC","crv":"P-256","x":")" + part(64, 32) +
                                      R"(","y":")" + part(32, 32)) +
           "\"}";
  }

 private:
  std::string shell(const std::string& command) const {
    const std::string line =
        "cd '" + folder_.path().string() + "' && (" + command + ") >out 2>/dev/null";
    if (std::system(line.c_str()) != 0) throw std::runtime_error("failed: " + command);
    return contents_of(folder_.path() / "out");
  }

  Kind kind_;
  ScratchFolder folder_;
};

}  // namespace cindertide
