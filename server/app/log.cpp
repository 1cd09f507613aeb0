#include "server/app/log.h"

#include <spdlog/sinks/stdout_color_sinks.h>
#include <spdlog/spdlog.h>

#include <ctime>

#include "server/base/text.h"

namespace cindertide {
namespace {

// RFC 3339, in UTC.
std::string time_of(const spdlog::details::log_msg& message) {
  const std::int64_t milliseconds =
      std::chrono::floor<std::chrono::milliseconds>(message.time.time_since_epoch()).count();
  const std::time_t seconds = milliseconds / 1000;
  std::tm parts{};
  gmtime_r(&seconds, &parts);
  std::array<char, 32> text{};
  std::strftime(text.data(), text.size(), "%FT%T", &parts);
  return fmt::format("{}.{:03}Z", text.data(), milliseconds % 1000);
}

// Formats each message as one line, with terminal control characters escaped.
class LineFormatter : public spdlog::formatter {
 public:
  explicit LineFormatter(LogFormat format) : format_(format) {}

  // NOLINTNEXTLINE(readability-identifier-naming)
  void format(const spdlog::details::log_msg& message, spdlog::memory_buf_t& line) override {
    const std::string_view text(message.payload.data(), message.payload.size());
    const spdlog::string_view_t level = spdlog::level::to_string_view(message.level);
    const auto out = std::back_inserter(line);
    if (format_ == LogFormat::kJson) {
      fmt::format_to(out, "{{\"time\":\"{}\",\"level\":\"{}\",\"message\":{}}}\n", time_of(message),
                     level, string_literal(text));
      return;
    }
    fmt::format_to(out, "[{}] [", time_of(message));
    message.color_range_start = line.size();
    message.color_range_end = line.size() + level.size();
    fmt::format_to(out, "{}] {}\n", level, printable(text));
  }

  std::unique_ptr<spdlog::formatter> clone() const override {
    return std::make_unique<LineFormatter>(format_);
  }

 private:
  LogFormat format_;
};

}  // namespace

void start_log(LogFormat format, spdlog::sink_ptr sink) {
  if (!sink) sink = std::make_shared<spdlog::sinks::stderr_color_sink_mt>();
  sink->set_formatter(std::make_unique<LineFormatter>(format));
  spdlog::default_logger()->sinks() = {std::move(sink)};
}

}  // namespace cindertide
