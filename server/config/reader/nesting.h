// The TOML parser recurses for each bracket and each part of a dotted key, so deep text must not
// reach it.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

namespace cindertide {

// The limit on nested brackets, and on the parts of one dotted key.
inline constexpr int kMaxConfigNesting = 16;

// The number of the first line that exceeds the limit, counted from 1.
std::optional<std::size_t> find_deep_nesting(std::string_view toml);

}  // namespace cindertide
