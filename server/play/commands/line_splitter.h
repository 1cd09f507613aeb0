// Cuts a stream of bytes into command lines, in bounded memory.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace cindertide {

// A line ends at LF, CRLF or CR. One over kMaxLineBytes comes out cut to a byte more than that, so
// that the console refuses it.
class LineSplitter {
 public:
  // Takes bytes from the front of `input` up to the end of a line, or all of them if it has none.
  // The line is valid until the next call.
  std::optional<std::string_view> next(std::string_view& input);
  // At the end of the stream: a last line that had no ending.
  std::optional<std::string_view> finish();

 private:
  std::string line_;
  bool complete_ = false;
  bool after_cr_ = false;
};

}  // namespace cindertide
