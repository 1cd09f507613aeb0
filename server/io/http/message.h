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
  // Excludes the query.
  std::string path;
  // The names are in lower case.
  HttpHeaders headers;
  std::string body;
  bool keep_alive = false;
  // An HTTP/1.0 client understands neither 1xx statuses nor chunked encoding.
  bool is_http_1_0 = false;

  // A header that is repeated has its values joined by commas, and one that is missing is empty.
  std::string header(std::string_view name) const;
  // How many times the header occurs.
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
  // A deferred response. If set, it replaces the other fields, and is polled on each Caller::wake.
  std::function<std::optional<HttpResponse>()> later;
};

// A line of plain text.
HttpResponse text_response(int status, const std::string& text, HttpHeaders headers = {});
// The status line and the headers, with those that every response has.
std::string head_of(const HttpResponse& response, bool keep_alive);

}  // namespace cindertide
