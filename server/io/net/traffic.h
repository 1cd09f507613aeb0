// What passes between the sessions and a network, real or fake: plain values, a batch at a time.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "protocol/wire/message.h"

namespace cindertide {

// Never used twice, so nothing meant for one client can reach the next.
enum class ConnectionId : std::uint64_t {};

struct Endpoint {
  // IPv6, with IPv4 mapped into it as ::ffff:a.b.c.d.
  using Address = std::array<std::uint8_t, 16>;

  Address address{};
  std::uint32_t scope = 0;
  std::uint16_t port = 0;

  bool is_v4() const;
  bool is_loopback() const;
  // What net.max_per_address counts by: an IPv4 address, or the /64 that one IPv6 host may own.
  Address host() const;
  friend bool operator==(const Endpoint&, const Endpoint&) = default;
};

std::string to_string(const Endpoint& endpoint);

struct Datagram {
  Endpoint peer;
  Bytes bytes;
};

// The lists are read in the order in which they are declared.
struct Inbound {
  struct Opened {
    ConnectionId connection{};
    Endpoint peer;
    // It speaks TLS.
    bool secure = false;
  };
  struct Received {
    ConnectionId connection{};
    Bytes bytes;
  };
  // These bytes of earlier writes have left the process.
  struct Drained {
    ConnectionId connection{};
    std::size_t bytes = 0;
  };
  // Nothing more will be received. The connection still waits for a write that closes it.
  struct Ended {
    ConnectionId connection{};
    std::string cause;
  };

  std::vector<Opened> opened;
  std::vector<Drained> drained;
  std::vector<Received> received;
  std::vector<Datagram> datagrams;
  std::vector<Ended> ended;
  // For being too long, or for want of room in this batch.
  std::size_t datagrams_dropped = 0;
};

struct Outbound {
  struct Write {
    ConnectionId connection{};
    Bytes bytes;
    // These are its last bytes.
    bool close = false;
  };

  std::vector<Write> writes;
  std::vector<Datagram> datagrams;

  bool empty() const { return writes.empty() && datagrams.empty(); }
};

}  // namespace cindertide
