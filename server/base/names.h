// The names that people choose, such as those of players and regions, in any script.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "sim/core/result.h"

namespace cindertide {

// Fails, naming the character, unless the name is UTF-8 with no control or invisible characters.
// The joiners that Persian, Indic scripts and emoji need are allowed.
Status check_name_characters(std::string_view name);
// Drops the characters that a name may not hold, and cuts the rest to `max_bytes`.
std::string fit_name(std::string_view text, std::size_t max_bytes);

// Unicode's NFKC form, without invisible characters, and with each run of blanks as one space and
// none at the ends. Empty if nothing of the name can be seen.
std::string normalised_name(std::string_view name);
// normalised_name with letter case folded. Two names match if their folded names are equal.
std::string folded_name(std::string_view name);

}  // namespace cindertide
