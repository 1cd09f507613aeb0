// HTTP requests and responses, as values.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace cindertide {

using HttpHeaders = std::vector<std::pair<std::string, std::string>>;

struct HttpRequest {
  std::string method;
  // Without its query.
  std::string path;
  // The names are in lower case.
  HttpHeaders headers;
  std::string body;
  bool keep_alive = false;
  // Its sender knows no status from 100 to 199, and no chunks.
  bool is_http_1_0 = false;

  // A header that is repeated has its values joined by commas, and one that is missing is empty.
  std::string header(std::string_view name) const;
  // How many lines of the header there are.
  std::size_t count(std::string_view name) const;
  // Whether a header's list holds this word, in any letter case.
  bool lists(std::string_view name, std::string_view word) const;
};

struct HttpResponse {
  // After 101, the connection is a WebSocket.
  int status = 200;
  std::string body;
  std::string content_type = "text/plain; charset=utf-8";
  HttpHeaders headers;
  // If set, the rest is unused: this is asked after each Caller::wake until it has the response.
  std::function<std::optional<HttpResponse>()> later;
};

// A line of plain text.
HttpResponse text_response(int status, const std::string& text, HttpHeaders headers = {});
// The status line and the headers, with those that every response has.
std::string head_of(const HttpResponse& response, bool keep_alive);

}  // namespace cindertide
