#include "server/play/commands/import_progress.h"

#include <spdlog/spdlog.h>

#include <chrono>

#include "server/base/text.h"

namespace cindertide {

std::function<bool(double)> import_progress(std::string file, std::function<bool()> stopping) {
  using Clock = std::chrono::steady_clock;
  static constexpr std::chrono::seconds kInterval{2};
  return [file = std::move(file), stopping = std::move(stopping),
          next = Clock::now() + kInterval](double share) mutable {
    if (const Clock::time_point now = Clock::now(); now >= next) {
      next = now + kInterval;
      spdlog::info("importing {}: {}%", in_quotes(file), static_cast<int>(100 * share));
    }
    return !stopping();
  };
}

}  // namespace cindertide
