// HTTP on one port: a table of routes, and the conversation that serves it.
#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <memory>
#include <string>

#include "server/io/http/message.h"
#include "server/io/http/request_parser.h"
#include "server/io/net/allowances.h"
#include "server/io/net/conversation.h"
#include "server/io/net/refusals.h"

namespace cindertide {

struct Route {
  // A route for GET takes HEAD too.
  std::string method;
  // Called on the network's thread, so it must not wait.
  std::function<HttpResponse(const HttpRequest&, const Caller&)> respond;
};

// By path.
using Routes = std::map<std::string, Route, std::less<>>;

struct Site {
  Routes routes;
  // For a whole request to come, counted from the start or from the last response.
  std::chrono::seconds patience{};
  // For each address. A command that has its token is free, and a long response counts as several.
  int requests_per_second = 0;
  std::size_t max_body_bytes = RequestParser::kMaxBodyBytes;
  Allowances allowances{std::chrono::seconds(4)};
};

std::unique_ptr<Conversation> converse_http(std::shared_ptr<Site> site, Caller caller,
                                            Refusals& refusals);
// What a port that speaks TLS tells a client that does not.
Bytes https_notice();

}  // namespace cindertide
