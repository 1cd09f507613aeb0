// Every metric but the histogram of ticks, as plain values. docs/monitoring.md lists them.
#pragma once

#include <chrono>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "server/ops/monitor/health.h"

namespace cindertide {

class Game;
class Network;
struct SessionCounters;

struct Reading {
  // One that ends in _total is a counter, and any other a gauge.
  std::string_view name;
  std::string_view help;
  // The name of its label, if it has one.
  std::string_view label;
  // By the label's value.
  std::vector<std::pair<std::string, double>> values;
};

using Readings = std::vector<Reading>;

// What the daemon's loop has spent since the start.
struct LoopTimes {
  std::chrono::nanoseconds ticks{};
  std::chrono::nanoseconds commands{};
  // Given up after stalls.
  std::chrono::nanoseconds skipped{};
};

// For the world's thread. It reads no chunk, so its cost does not grow with what is loaded.
Readings read_game(Game& game, const SessionCounters& sessions, const LoopTimes& times);
// For any thread.
Readings read_listeners(Network& network, Condition condition);

}  // namespace cindertide
