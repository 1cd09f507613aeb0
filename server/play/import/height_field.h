// The heights that the pixels of a PNG stand for.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "server/play/import/import.h"

namespace cindertide {

struct HeightField {
  static constexpr std::int32_t kNoGround = -1;

  int width = 0, height = 0;
  // Row by row, from the top.
  std::vector<std::int32_t> levels;
  // The levels that are one block high and `height=` blocks high. A flat tile has them equal.
  std::int32_t low = 0, high = 0;
  std::optional<ElevationRange> elevation;
};

// At least one pixel of the result has ground. The bytes must open with kPngMagic.
Result<HeightField> read_height_field(std::string_view png, std::optional<HeightEncoding> encoding);

}  // namespace cindertide
