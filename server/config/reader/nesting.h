// The TOML parser recurses for each bracket and each part of a dotted key, so deep text must not
// reach it.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

namespace cindertide {

// Of brackets within brackets, and of the parts of one key.
inline constexpr int kMaxConfigNesting = 16;

// The first line that goes past the limit, from 1.
std::optional<std::size_t> find_deep_nesting(std::string_view toml);

}  // namespace cindertide
