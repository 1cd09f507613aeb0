// Turns a stream, cut anywhere, into HTTP/1 requests of bounded size.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "server/io/http/message.h"
#include "server/io/net/refusals.h"

namespace cindertide {

class RequestParser {
 public:
  // With the request line. Browsers send every cookie of the host, whichever port set it.
  static constexpr std::size_t kMaxHeaderBytes = 32768;
  // As sent, so with the framing of any chunks.
  static constexpr std::size_t kMaxBodyBytes = 16384;

  struct Failure {
    Refusal refusal{};
    HttpResponse response;
  };

  explicit RequestParser(std::size_t max_body_bytes = kMaxBodyBytes);
  ~RequestParser();
  RequestParser(const RequestParser&) = delete;
  RequestParser& operator=(const RequestParser&) = delete;

  void feed(std::string_view bytes);
  // Nothing until more bytes come, and nothing ever after a failure.
  std::optional<HttpRequest> next();
  const std::optional<Failure>& failure() const;

  // Empty lines between requests begin none.
  bool is_within_request() const;
  // Whether the method of the unfinished or failed request is HEAD.
  bool is_within_head_request() const;
  // True once for a request whose sender waits to be told to send the body.
  bool take_expectation();
  // What follows the last request.
  std::string take_rest();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace cindertide
