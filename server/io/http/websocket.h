// The game's stream over WebSocket (RFC 6455), in binary messages.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "server/io/http/site.h"

namespace cindertide {

// In either direction. Godot closes on a message over 64 KiB, and counts its own headers in that.
inline constexpr std::size_t kMaxWebSocketMessageBytes = 65535;
inline constexpr std::size_t kSentWebSocketMessageBytes = 32768;

// The opening handshake. Pages of the server's own origin may connect, and those of `origins`, as
// http.origins has them. Nobody may until `is_ready`.
Route websocket_route(std::vector<std::string> origins, std::function<bool()> is_ready,
                      Refusals& refusals);

// What follows the handshake.
std::unique_ptr<Conversation> converse_websocket(Refusals& refusals);

}  // namespace cindertide
