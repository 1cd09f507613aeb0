// A TCP port, and what is spoken on it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "protocol/crypto/tls.h"
#include "server/io/net/conversation.h"
#include "server/io/net/refusals.h"

namespace cindertide {

struct ConnectionLimit {
  std::size_t most = SIZE_MAX;
  Refusal refusal{};
  // For the log, such as "http.max_connections".
  std::string name;
};

struct Service {
  // Errors name its config keys, SECTION.bind and SECTION.port.
  std::string section;
  // Numeric; "::" takes IPv4 too.
  std::string address;
  // 0 finds a free one.
  std::uint16_t port = 0;
  std::function<std::unique_ptr<Conversation>(Caller)> converse;
  // If set, the port speaks only TLS, and a peer that does not is sent `tls_notice`.
  std::optional<TlsContext> tls;
  Bytes tls_notice;
  // Of connections that are not sessions. One that is over either is closed unanswered.
  ConnectionLimit connections;
  ConnectionLimit per_address;
};

}  // namespace cindertide
