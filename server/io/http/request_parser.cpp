#include "server/io/http/request_parser.h"

#include <fmt/core.h>
#include <llhttp.h>

#include <algorithm>

#include "server/base/text.h"
#include "server/io/http/request_head.h"

namespace cindertide {
namespace {

// The request that is being parsed.
struct Progress {
  HttpRequest request;
  // The line and the headers as they were sent, without any empty lines before them.
  std::string head;
  std::string target;
  // Bytes read so far: of the head, and then, counting from 0 again, of the body.
  std::size_t bytes = 0;
  bool in_name = false;
  bool in_body = false;
  bool complete = false;
  bool expects = false;
};

Progress& progress_of(llhttp_t* parser) { return *static_cast<Progress*>(parser->data); }

int on_name(llhttp_t* parser, const char* at, std::size_t size) {
  Progress& progress = progress_of(parser);
  // Trailers are ignored.
  if (progress.in_body) return HPE_OK;
  if (!std::exchange(progress.in_name, true)) progress.request.headers.emplace_back();
  progress.request.headers.back().first += lower_case({at, size});
  return HPE_OK;
}

int on_value(llhttp_t* parser, const char* at, std::size_t size) {
  Progress& progress = progress_of(parser);
  if (!progress.in_body && !progress.request.headers.empty()) {
    progress.request.headers.back().second.append(at, size);
  }
  return HPE_OK;
}

int on_complete(llhttp_t* parser) {
  progress_of(parser).complete = true;
  return HPE_PAUSED;
}

llhttp_settings_t make_callbacks() {
  llhttp_settings_t callbacks;
  llhttp_settings_init(&callbacks);
  callbacks.on_url = [](llhttp_t* parser, const char* at, std::size_t size) -> int {
    progress_of(parser).target.append(at, size);
    return HPE_OK;
  };
  callbacks.on_header_field = on_name;
  callbacks.on_header_field_complete = [](llhttp_t* parser) -> int {
    progress_of(parser).in_name = false;
    return HPE_OK;
  };
  callbacks.on_header_value = on_value;
  callbacks.on_headers_complete = [](llhttp_t* parser) -> int {
    progress_of(parser).request.method =
        llhttp_method_name(static_cast<llhttp_method_t>(parser->method));
    return HPE_PAUSED;
  };
  callbacks.on_body = [](llhttp_t* parser, const char* at, std::size_t size) -> int {
    progress_of(parser).request.body.append(at, size);
    return HPE_OK;
  };
  callbacks.on_message_complete = on_complete;
  return callbacks;
}

}  // namespace

struct RequestParser::State {
  std::size_t max_body_bytes = 0;
  llhttp_t parser{};
  Progress progress;
  std::string unread;
  std::optional<Failure> failure;

  void begin() {
    static const llhttp_settings_t callbacks = make_callbacks();
    llhttp_init(&parser, HTTP_REQUEST, &callbacks);
    // interpret_head checks the version instead.
    parser.lenient_flags |= LENIENT_VERSION;
    parser.data = &progress;
    progress = {};
  }

  // Returns whether parsing paused at the end of the headers or of the request.
  bool parse() {
    const std::size_t limit = progress.in_body ? max_body_bytes : kMaxHeaderBytes;
    std::size_t size = std::min(unread.size(), limit - progress.bytes);
    const llhttp_errno_t stop = llhttp_execute(&parser, unread.data(), size);
    if (stop == HPE_PAUSED) {
      size = llhttp_get_error_pos(&parser) - unread.data();
    } else if (stop != HPE_OK) {
      const char* const reason = llhttp_get_error_reason(&parser);
      fail(Refusal::kHttpMalformed, 400,
           std::string("this is not HTTP/1: ") + (reason ? reason : llhttp_errno_name(stop)));
    }
    if (!progress.in_body) {
      progress.head.append(unread, 0, size);
      progress.head.erase(0, progress.head.find_first_not_of("\r\n"));
    }
    unread.erase(0, size);
    progress.bytes += size;
    if (stop == HPE_OK && progress.bytes == limit) fail_for_size();
    return stop == HPE_PAUSED;
  }

  void enter_body() {
    HttpRequest& request = progress.request;
    if (auto refusal = interpret_head(progress.head, progress.target, request)) {
      failure = {Refusal::kHttpMalformed, *std::move(refusal)};
      return;
    }
    progress.in_body = true;
    progress.bytes = 0;
    progress.expects = !request.is_http_1_0 && request.lists("expect", "100-continue");
    if (parser.content_length > max_body_bytes) fail_for_size();
    llhttp_resume(&parser);
  }

  void fail_for_size() {
    if (progress.in_body) {
      fail(Refusal::kHttpBodySize, 413,
           fmt::format("the body is over the limit of {} bytes", max_body_bytes));
    } else if (progress.head.find('\n') == std::string::npos) {
      fail(Refusal::kHttpHeaderSize, 414,
           fmt::format("the request line is over the limit of {} bytes", kMaxHeaderBytes));
    } else {
      fail(Refusal::kHttpHeaderSize, 431,
           fmt::format("the headers are over the limit of {} bytes", kMaxHeaderBytes));
    }
  }

  void fail(Refusal refusal, int status, const std::string& text) {
    failure = {refusal, text_response(status, text)};
  }
};

RequestParser::RequestParser(std::size_t max_body_bytes) : state_(std::make_unique<State>()) {
  state_->max_body_bytes = max_body_bytes;
  state_->begin();
}
RequestParser::~RequestParser() = default;

void RequestParser::feed(std::string_view bytes) {
  if (!state_->failure) state_->unread.append(bytes);
}

std::optional<HttpRequest> RequestParser::next() {
  State& state = *state_;
  while (!state.failure && state.parse()) {
    if (state.progress.complete) {
      HttpRequest request = std::move(state.progress.request);
      state.begin();
      return request;
    }
    state.enter_body();
  }
  return std::nullopt;
}

const std::optional<RequestParser::Failure>& RequestParser::failure() const {
  return state_->failure;
}

bool RequestParser::is_within_request() const { return !state_->progress.head.empty(); }
bool RequestParser::is_within_head_request() const {
  return state_->progress.head.starts_with("HEAD ");
}

bool RequestParser::take_expectation() { return std::exchange(state_->progress.expects, false); }
std::string RequestParser::take_rest() { return std::exchange(state_->unread, {}); }

}  // namespace cindertide
