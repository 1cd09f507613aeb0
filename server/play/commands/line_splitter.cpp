#include "server/play/commands/line_splitter.h"

#include <algorithm>
#include <utility>

#include "server/play/commands/console.h"

namespace cindertide {

std::optional<std::string_view> LineSplitter::next(std::string_view& input) {
  if (std::exchange(complete_, false)) line_.clear();
  if (input.empty()) return std::nullopt;
  if (std::exchange(after_cr_, false) && input.front() == '\n') input.remove_prefix(1);

  const auto ends_line = [](char byte) { return byte == '\n' || byte == '\r'; };
  const auto length =
      static_cast<std::size_t>(std::ranges::find_if(input, ends_line) - input.begin());
  line_ += input.substr(0, std::min(length, kMaxLineBytes + 1 - line_.size()));
  input.remove_prefix(length);
  if (input.empty()) return std::nullopt;

  after_cr_ = input.front() == '\r';
  input.remove_prefix(1);
  complete_ = true;
  return line_;
}

std::optional<std::string_view> LineSplitter::finish() {
  if (std::exchange(complete_, true) || line_.empty()) return std::nullopt;
  return line_;
}

}  // namespace cindertide
