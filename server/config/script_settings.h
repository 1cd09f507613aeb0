// The settings of a game's Lua script.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>

namespace cindertide {

// The size limit for each script file.
inline constexpr std::size_t kMaxScriptBytes = std::size_t{16} << 20U;

struct ScriptSettings {
  // Empty for no script.
  std::filesystem::path path;
  std::int64_t max_instructions = 0;
  std::size_t max_memory_mb = 0;
};

}  // namespace cindertide
