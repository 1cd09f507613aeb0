// Internal. The game's own TCP port, where a connection is a session from its first byte.
#pragma once

#include "server/io/net/service.h"

namespace cindertide {

Service game_service(const std::string& address, std::uint16_t port, std::optional<TlsContext> tls);

}  // namespace cindertide
