// Whether a reader could take one name for another, as with "Bill" and "BiII", or a Cyrillic A.
#pragma once

#include <array>
#include <string>
#include <string_view>

namespace cindertide {

// Two names look alike if they share a key. Both keys are skeletons in the sense of Unicode's
// report 39. One is taken after case is folded and the other before, since a letter can have a
// double in one case only.
using LookKeys = std::array<std::string, 2>;
LookKeys look_keys(std::string_view name);

inline bool look_alike(const LookKeys& a, const LookKeys& b) {
  return a[0] == b[0] || a[1] == b[1];
}

}  // namespace cindertide
