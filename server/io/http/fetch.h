// One HTTP request to another process. It waits for the answer, so keep it off the world's thread.
#pragma once

#include <chrono>
#include <stop_token>
#include <string>

#include "server/config/url.h"
#include "sim/core/result.h"

namespace cindertide {

struct Fetch {
  // For 0.0.0.0 or ::, loopback is asked.
  HttpServer server;
  std::string path;
  // For all of it, from looking up the name to the last byte.
  std::chrono::milliseconds patience{};
  std::string method = "GET";
  std::string body;
  std::string content_type = "application/json";
  // Without it, send nothing secret and trust no answer.
  bool checks_certificate = true;
  // Whether `https_proxy` and `no_proxy` in the environment apply.
  bool may_use_proxy = false;
  // It gives up within a second of a request to stop.
  std::stop_token stop;
};

struct Fetched {
  int status = 0;
  std::string body;
};

// Fails only if no whole answer comes, or one of over 4 MiB. A redirect is an answer.
Result<Fetched> fetch(const Fetch& request);

}  // namespace cindertide
