// How a part of the server writes to the log, without knowing where the lines go.
#pragma once

#include <cstdint>
#include <functional>
#include <string>

namespace cindertide {

enum class LogLevel : std::uint8_t { kDebug, kInfo, kWarning, kError };

using Log = std::function<void(LogLevel, const std::string&)>;

}  // namespace cindertide
