#include "server/ops/monitor/metrics.h"

#include <prometheus/histogram.h>
#include <prometheus/metric_family.h>
#include <prometheus/text_serializer.h>

#include <mutex>

namespace cindertide {
namespace {

using prometheus::MetricType;

prometheus::MetricFamily family_of(const Reading& reading) {
  prometheus::MetricFamily family{
      std::string(reading.name), std::string(reading.help),
      reading.name.ends_with("_total") ? MetricType::Counter : MetricType::Gauge};
  for (const auto& [label, value] : reading.values) {
    prometheus::ClientMetric& metric = family.metric.emplace_back();
    if (!reading.label.empty()) metric.label.push_back({std::string(reading.label), label});
    metric.counter.value = value;
    metric.gauge.value = value;
  }
  return family;
}

}  // namespace

struct Metrics::State {
  // The 0.0166 bucket separates the ticks that kept to 60 Hz from those that did not.
  prometheus::Histogram ticks{prometheus::Histogram::BucketBoundaries{
      0.00025, 0.0005, 0.001, 0.002, 0.004, 0.008, 0.012, 0.0166, 0.025, 0.05, 0.1, 0.25, 1}};
  std::mutex mutex;
  std::shared_ptr<const Readings> published = std::make_shared<Readings>();
};

Metrics::Metrics() : state_(std::make_unique<State>()) {}
Metrics::~Metrics() = default;

void Metrics::record_tick(std::chrono::nanoseconds duration) {
  state_->ticks.Observe(std::chrono::duration<double>(duration).count());
}

void Metrics::publish(Readings readings) {
  auto next = std::make_shared<const Readings>(std::move(readings));
  const std::scoped_lock lock(state_->mutex);
  state_->published.swap(next);
}

HttpResponse Metrics::scrape(const Readings& fresh) const {
  std::unique_lock lock(state_->mutex);
  const std::shared_ptr<const Readings> published = state_->published;
  lock.unlock();
  std::vector<prometheus::MetricFamily> families{{"cindertide_tick_duration_seconds",
                                                  "How long ticks took.",
                                                  MetricType::Histogram,
                                                  {state_->ticks.Collect()}}};
  for (const Readings* readings : {published.get(), &fresh}) {
    for (const Reading& reading : *readings) families.push_back(family_of(reading));
  }
  return {.body = prometheus::TextSerializer().Serialize(families),
          .content_type = "text/plain; version=0.0.4; charset=utf-8"};
}

}  // namespace cindertide
