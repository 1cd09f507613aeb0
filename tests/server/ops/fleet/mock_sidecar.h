// The Agones sidecar, as its REST guide and pkg/sdkserver/sdkserver.go describe it.
#pragma once

#include <algorithm>
#include <mutex>
#include <nlohmann/json.hpp>
#include <optional>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

#include "tests/support/mock_http.h"

namespace cindertide {

class MockSidecar {
 public:
  struct State {
    std::string state = "Scheduled";
    // The counter `players`, as Kubernetes stores it and a matchmaker sees it.
    std::int64_t count = 0;
    std::int64_t capacity = 1000;
    bool has_counter = true;
    // It closes every connection unanswered.
    bool down = false;
    // The real one answers first and writes to Kubernetes later, so either half can be lost.
    bool loses_writes = false;
    bool loses_ready_replies = false;
    bool loses_counter_replies = false;
    // Changes to the counter wait in the sidecar, as while Kubernetes is slow.
    bool holds_counter_writes = false;
    // Seats that a matchmaker reserves just before the next change to the counter arrives.
    std::int64_t racing_seats = 0;
    std::vector<std::string> paths;
  };

  void start() { http_.start(); }
  std::uint16_t port() const { return http_.port(); }

  State now() {
    const std::scoped_lock lock(mutex_);
    return state_;
  }
  template <typename T, typename Value>
  void set(T State::* member, Value value) {
    const std::scoped_lock lock(mutex_);
    state_.*member = T(value);
  }
  std::ptrdiff_t heard(const std::string& path) { return std::ranges::count(now().paths, path); }

  // As an allocation's Increment does, or with a negative number, its Decrement.
  void reserve(std::int64_t seats) {
    const std::scoped_lock lock(mutex_);
    state_.count = std::clamp<std::int64_t>(state_.count + seats, 0, state_.capacity);
  }
  void forget_held_writes() {
    const std::scoped_lock lock(mutex_);
    batch_ = {};
  }

 private:
  using Json = nlohmann::json;

  // Changes to the counter that Kubernetes has yet to be told.
  struct Batch {
    std::optional<std::int64_t> count, capacity;
    std::int64_t difference = 0;
  };

  std::string respond(const MockHttp::Request& request) {
    const std::scoped_lock lock(mutex_);
    if (state_.down) return "";
    write_batch();
    state_.paths.push_back(request.path);
    const std::string call = request.method + " " + request.path;
    if (call == "GET /gameserver") return game_server();
    if (request.path == "/v1beta1/counters/players" && !state_.has_counter) {
      return failure("counter not found: players");
    }
    if (call == "GET /v1beta1/counters/players") return counter();
    const Json body = Json::parse(request.body, nullptr, false);
    if (!body.is_object()) return MockHttp::response(400, R"({"code":3})");
    if (call == "PATCH /v1beta1/counters/players") return update_counter(body);
    if (call == "POST /ready" || call == "POST /shutdown") {
      // Ready returns even an allocated server to the pool.
      if (!state_.loses_writes) state_.state = call == "POST /ready" ? "Ready" : "Shutdown";
      if (state_.loses_ready_replies) return "";
    } else if (call != "POST /health") {
      return MockHttp::response(404, R"({"code":5,"message":"Not Found"})");
    }
    return MockHttp::response(200, "{}");
  }

  // Go's HTTP server sends a long body in chunks.
  std::string game_server() const {
    const Json server{
        {"object_meta",
         {{"name", "local"}, {"generation", "1"}, {"labels", {{"state", "Scheduled"}}}}},
        {"status", {{"state", state_.state}, {"address", "127.0.0.1"}}}};
    const std::string body = server.dump();
    std::ostringstream text;
    text << "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n" << std::hex;
    for (const std::string& part : {body.substr(0, 20), body.substr(20), std::string()})
      text << part.size() << "\r\n" << part << "\r\n";
    return text.str();
  }

  static std::string failure(const std::string& message) {
    return MockHttp::response(500, Json{{"code", 2}, {"message", message}}.dump());
  }

  std::int64_t capacity_after(const Batch& batch) const {
    return batch.capacity.value_or(state_.capacity);
  }
  std::int64_t count_after(const Batch& batch) const {
    return batch.count.value_or(state_.count) + batch.difference;
  }
  std::int64_t shown_count() const {
    return std::clamp<std::int64_t>(count_after(batch_), 0, capacity_after(batch_));
  }

  std::string counter() const {
    return MockHttp::response(200, Json{{"name", "players"},
                                        {"count", std::to_string(shown_count())},
                                        {"capacity", std::to_string(capacity_after(batch_))}}
                                       .dump());
  }

  std::string update_counter(const Json& body) {
    state_.count += std::exchange(state_.racing_seats, 0);
    const auto number = [&](const char* name) { return std::stoll(body.value(name, "0")); };
    const bool counts = body.contains("count") || number("countDiff") != 0;
    if (!counts && !body.contains("capacity")) return failure("invalid argument");
    Batch batch = batch_;
    if (body.contains("capacity")) batch.capacity = number("capacity");
    if (body.contains("count")) batch = {number("count"), batch.capacity};
    batch.difference += number("countDiff");
    if (counts && (count_after(batch) < 0 || count_after(batch) > capacity_after(batch))) {
      return failure("out of range. Count must be within range [0,Capacity]");
    }
    batch_ = batch;
    write_batch();
    return state_.loses_counter_replies ? "" : counter();
  }

  void write_batch() {
    if (state_.holds_counter_writes) return;
    state_.count = shown_count();
    state_.capacity = capacity_after(std::exchange(batch_, {}));
  }

  std::mutex mutex_;
  State state_;
  Batch batch_;
  MockHttp http_{[this](const MockHttp::Request& request) { return respond(request); }};
};

}  // namespace cindertide
