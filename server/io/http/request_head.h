// The rules of RFC 9112 for a request's line and headers that llhttp leaves to its caller.
#pragma once

#include <optional>
#include <string_view>

#include "server/io/http/message.h"

namespace cindertide {

// `head` is the line and the headers as they were sent, and `request` has their method and headers.
// This fills in the rest but for the body, or gives the response that refuses the request.
std::optional<HttpResponse> interpret_head(std::string_view head, std::string_view target,
                                           HttpRequest& request);

}  // namespace cindertide
