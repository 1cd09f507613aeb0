#include "server/config/reader/nesting.h"

#include <algorithm>
#include <string>

namespace cindertide {
namespace {

// The length of the TOML string at the start of the text, including its quotes.
std::size_t toml_string_length(std::string_view text) {
  const char quote = text.front();
  const std::string mark(text.starts_with(std::string(3, quote)) ? 3 : 1, quote);
  std::size_t at = mark.size();
  while (at < text.size() && !text.substr(at).starts_with(mark)) {
    at += quote == '"' && text[at] == '\\' ? 2 : 1;
  }
  // A multi-line string may have extra quotes just before its closing ones.
  const std::size_t end = mark.size() == 1 ? at + 1 : text.find_first_not_of(quote, at);
  return std::min(end, text.size());
}

}  // namespace

std::optional<std::size_t> find_deep_nesting(std::string_view toml) {
  int brackets = 0;
  int dots = 0;
  for (std::string_view rest = toml; !rest.empty();) {
    const char letter = rest.front();
    if (letter == '[' || letter == '{') ++brackets;
    if (letter == ']' || letter == '}') --brackets;
    if (letter == '.') ++dots;
    if (letter == '=' || letter == ',' || letter == '\n') dots = 0;
    if (brackets > kMaxConfigNesting || dots >= kMaxConfigNesting) {
      return 1 + std::ranges::count(toml.substr(0, toml.size() - rest.size()), '\n');
    }
    std::size_t length = 1;
    if (letter == '"' || letter == '\'') length = toml_string_length(rest);
    if (letter == '#') length = std::min(rest.find('\n'), rest.size());
    rest.remove_prefix(length);
  }
  return std::nullopt;
}

}  // namespace cindertide
