#include "server/config/url.h"

#include <arpa/inet.h>
#include <fmt/core.h>

#include "server/base/text.h"

namespace cindertide {
namespace {

constexpr std::size_t kMaxHostBytes = 253;

}  // namespace

std::optional<HttpServer> parse_place(std::string_view text, std::uint16_t usual_port) {
  const bool bracketed = text.starts_with('[');
  const std::size_t end = text.find(bracketed ? ']' : ':');
  if (bracketed && end == std::string_view::npos) return std::nullopt;
  const std::string_view host = bracketed ? text.substr(1, end - 1) : text.substr(0, end);
  const std::string_view rest = text.substr(host.size() + (bracketed ? 2 : 0));
  std::int64_t port = usual_port;
  if (!rest.empty()) port = rest.starts_with(':') ? parse_integer(rest.substr(1)).value_or(0) : 0;
  const std::string_view letters =
      bracketed ? "0123456789abcdef:." : "abcdefghijklmnopqrstuvwxyz0123456789_.-";
  if (host.empty() || host.size() > kMaxHostBytes || port < 1 || port > UINT16_MAX ||
      host.find_first_not_of(letters) != std::string_view::npos) {
    return std::nullopt;
  }
  return HttpServer{std::string(host), static_cast<std::uint16_t>(port)};
}

std::optional<Url> parse_url(std::string_view text) {
  const std::string lower = lower_case(text);
  const bool secure = lower.starts_with("https://");
  if (!secure && !lower.starts_with("http://")) return std::nullopt;
  if (printable(text) != text || text.find(' ') != std::string_view::npos) return std::nullopt;
  const std::size_t start = lower.find("//") + 2;
  const std::size_t slash = lower.find('/', start);
  std::optional<HttpServer> server =
      parse_place(lower.substr(start, slash - start), secure ? 443 : 80);
  if (!server) return std::nullopt;
  server->secure = secure;
  return Url{*std::move(server),
             std::string(slash == std::string::npos ? "/" : text.substr(slash))};
}

std::string host_and_port(const std::string& host, std::uint16_t port) {
  return fmt::format("{}:{}", host.find(':') == std::string::npos ? host : "[" + host + "]", port);
}

bool is_loopback(const std::string& host) {
  in_addr v4{};
  in6_addr v6{};
  return host == "localhost" ||
         (inet_pton(AF_INET, host.c_str(), &v4) == 1 && host.starts_with("127.")) ||
         (inet_pton(AF_INET6, host.c_str(), &v6) == 1 && IN6_IS_ADDR_LOOPBACK(&v6));
}

}  // namespace cindertide
