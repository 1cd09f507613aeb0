#include "server/world/game/addresses.h"

#include <arpa/inet.h>
#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "server/base/text.h"

namespace cindertide {
namespace {

using Address = std::array<std::uint8_t, 16>;

constexpr std::array<std::uint8_t, 12> kMappedV4{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xFF, 0xFF};
constexpr int kMappedV4Bits = 96;
constexpr int kV4Bits = 32;
constexpr int kV6HostBits = 64;

bool is_v4(const Address& address) {
  return std::equal(kMappedV4.begin(), kMappedV4.end(), address.begin());
}

// The prefix length that counts as one host.
int host_bits(const Address& address) { return is_v4(address) ? kV4Bits : kV6HostBits; }

std::optional<Address> read_address_bytes(std::string_view text) {
  if (text.starts_with('[')) {
    text = text.substr(1, text.find(']') - 1);
  } else if (std::ranges::count(text, ':') == 1 && parse_integer(text.substr(text.find(':') + 1))) {
    text = text.substr(0, text.find(':'));
  }
  const std::string bare(text);
  Address address{};
  if (inet_pton(AF_INET6, bare.c_str(), address.data()) == 1) return address;
  std::ranges::copy(kMappedV4, address.begin());
  if (inet_pton(AF_INET, bare.c_str(), &address[kMappedV4.size()]) == 1) return address;
  return std::nullopt;
}

std::string range_label(Address address, int prefix_bits) {
  const bool v4 = is_v4(address);
  int kept = prefix_bits + (v4 ? kMappedV4Bits : 0);
  for (std::uint8_t& byte : address) {
    byte &= static_cast<std::uint8_t>(0xFF00 >> std::clamp(kept, 0, 8));
    kept -= 8;
  }
  std::array<char, INET6_ADDRSTRLEN> text{};
  const std::string label = inet_ntop(v4 ? AF_INET : AF_INET6, &address[v4 ? kMappedV4.size() : 0],
                                      text.data(), text.size());
  return v4 && prefix_bits == kV4Bits ? label : fmt::format("{}/{}", label, prefix_bits);
}

bool consists_of(std::string_view text, std::string_view characters) {
  return text.find_first_not_of(characters) == std::string_view::npos;
}

}  // namespace

std::string address_label(Address address) { return range_label(address, host_bits(address)); }

bool resembles_address(std::string_view text) {
  if (read_address_bytes(text.substr(0, text.find('/')))) return true;
  const bool v4 = consists_of(text, "0123456789.,*?xX%/:- ") &&
                  text.find('.') != std::string::npos && text.find_first_of("0123456789*") == 0;
  const bool v6 = consists_of(text.substr(0, text.find('%')), "0123456789abcdefABCDEF:.*?/[]-") &&
                  std::ranges::count(text, ':') >= 2;
  return v4 || v6;
}

Result<std::string> read_address_label(std::string_view text) {
  const std::size_t slash = text.find('/');
  const std::optional<Address> address = read_address_bytes(text.substr(0, slash));
  if (!address) {
    return Error{in_quotes(text) +
                 " is no address: write one such as 192.0.2.7, or a range such as 192.0.2.0/24"};
  }
  if (slash == std::string_view::npos) return address_label(*address);
  const std::int64_t bits = parse_integer(text.substr(slash + 1)).value_or(-1);
  if (bits < 0 || bits > host_bits(*address)) {
    return Error{fmt::format("{} is no range: the number after / must be from 0 to {}",
                             in_quotes(text), host_bits(*address))};
  }
  return range_label(*address, static_cast<int>(bits));
}

std::vector<std::string> ranges_around(std::string_view label) {
  std::vector<std::string> ranges;
  const std::optional<Address> address = read_address_bytes(label.substr(0, label.find('/')));
  for (int bits = address ? host_bits(*address) : -1; bits >= 0; --bits) {
    ranges.push_back(range_label(*address, bits));
  }
  return ranges;
}

}  // namespace cindertide
