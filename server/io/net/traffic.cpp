#include "server/io/net/traffic.h"

#include <arpa/inet.h>

#include <algorithm>

namespace cindertide {
namespace {

constexpr std::array<std::uint8_t, 12> kMappedV4Prefix{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xFF, 0xFF};
constexpr std::size_t kV6PrefixBytes = 8;

}  // namespace

bool Endpoint::is_v4() const {
  return std::equal(kMappedV4Prefix.begin(), kMappedV4Prefix.end(), address.begin());
}

bool Endpoint::is_loopback() const {
  constexpr Address kV6Loopback{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1};
  return is_v4() ? address[kMappedV4Prefix.size()] == IN_LOOPBACKNET : address == kV6Loopback;
}

Endpoint::Address Endpoint::host() const {
  auto prefix = address;
  if (!is_v4()) std::fill(prefix.begin() + kV6PrefixBytes, prefix.end(), 0);
  return prefix;
}

std::string to_string(const Endpoint& endpoint) {
  std::array<char, INET6_ADDRSTRLEN> text{};
  const std::string port = std::to_string(endpoint.port);
  if (endpoint.is_v4()) {
    inet_ntop(AF_INET, &endpoint.address[kMappedV4Prefix.size()], text.data(), text.size());
    return std::string(text.data()) + ":" + port;
  }
  inet_ntop(AF_INET6, endpoint.address.data(), text.data(), text.size());
  return std::string("[") + text.data() + "]:" + port;
}

}  // namespace cindertide
