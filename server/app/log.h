// The log's levels and formats, in spdlog's terms.
#pragma once

#include <spdlog/common.h>
#include <spdlog/spdlog.h>

#include <array>

#include "server/config/settings.h"

namespace cindertide {

inline spdlog::level::level_enum spdlog_level(LogLevel level) {
  constexpr std::array kLevels{spdlog::level::debug, spdlog::level::info, spdlog::level::warn,
                               spdlog::level::err};
  return kLevels[raw(level)];
}

// Call before any other thread logs. With no sink, the log goes straight to standard error.
void start_log(LogFormat format, spdlog::sink_ptr sink = nullptr);

inline void write_log(LogLevel level, const std::string& text) {
  spdlog::log(spdlog_level(level), "{}", text);
}

}  // namespace cindertide
