// The places that this server sends HTTP requests to, and how a setting names them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cindertide {

inline constexpr std::size_t kMaxCaFileBytes = std::size_t{4} << 20U;

struct HttpServer {
  // A name, or an IP address with no brackets.
  std::string host;
  std::uint16_t port = 0;
  bool secure = false;
  // PEM files of certificates to trust for this server, in addition to the system's.
  std::vector<std::filesystem::path> authorities;

  friend bool operator==(const HttpServer&, const HttpServer&) = default;
};

struct Url {
  HttpServer server;
  // Starts with a slash, and includes any query.
  std::string path;

  friend bool operator==(const Url&, const Url&) = default;
};

// Parses lower-case HOST:PORT. Returns nullopt if there is neither a port nor a `usual_port`.
std::optional<HttpServer> parse_place(std::string_view text, std::uint16_t usual_port = 0);
// An http or https URL with no user in it.
std::optional<Url> parse_url(std::string_view text);
std::string host_and_port(const std::string& host, std::uint16_t port);
// Whether it is "localhost" or a loopback address.
bool is_loopback(const std::string& host);

}  // namespace cindertide
