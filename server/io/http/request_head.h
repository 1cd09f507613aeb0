// The rules of RFC 9112 for a request's line and headers that llhttp leaves to its caller.
#pragma once

#include <optional>
#include <string_view>

#include "server/io/http/message.h"

namespace cindertide {

// `head` is the raw request line and headers, and `request` already has the method and headers.
// Fills in the other fields except the body, or returns the response that refuses the request.
std::optional<HttpResponse> interpret_head(std::string_view head, std::string_view target,
                                           HttpRequest& request);

}  // namespace cindertide
