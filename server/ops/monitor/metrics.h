// /metrics, in the text format of Prometheus. The world's thread leaves its figures here, so a
// scrape never waits for a tick, nor a tick for a scrape.
#pragma once

#include <chrono>
#include <memory>

#include "server/io/http/message.h"
#include "server/ops/monitor/readings.h"

namespace cindertide {

class Metrics {
 public:
  Metrics();
  ~Metrics();
  Metrics(const Metrics&) = delete;
  Metrics& operator=(const Metrics&) = delete;

  void record_tick(std::chrono::nanoseconds duration);
  // Replaces those published before.
  void publish(Readings readings);

  // From any thread: what has been recorded and published, and `fresh`.
  HttpResponse scrape(const Readings& fresh) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace cindertide
