// Cuts a command line into words, minding quotes, options and comments.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "sim/core/result.h"

namespace cindertide {

// Both are views of the line.
struct Word {
  // What precedes the "=" of an option. Empty for any other word.
  std::string_view key;
  // Without its quotes.
  std::string_view text;

  friend bool operator==(const Word&, const Word&) = default;
};

// A quote counts only at the start of a word or of an option's value, and there are no escapes, so
// apostrophes and backslashes in a path stand for themselves.
// Whatever follows the first `plain_words` is one word, in which only quotes around it all count.
Result<std::vector<Word>> split_words(std::string_view line, std::size_t plain_words = SIZE_MAX);

}  // namespace cindertide
