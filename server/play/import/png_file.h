// Reads a PNG of any depth and colour type as 16-bit RGBA.
#pragma once

#include <cstdint>
#include <memory>
#include <string_view>

#include "sim/core/result.h"

namespace cindertide {

inline constexpr std::string_view kPngMagic = "\x89PNG\r\n\x1a\n";
inline constexpr int kWhite = 65535;

// An 8-bit sample is in both bytes.
struct PngPixel {
  std::uint16_t red = 0, green = 0, blue = 0, alpha = 0;
};

struct PngImage {
  int width = 0, height = 0;
  // Four for each pixel, row by row from the top.
  std::unique_ptr<std::uint16_t, void (*)(void*)> samples{nullptr, nullptr};

  std::size_t pixel_count() const { return static_cast<std::size_t>(width) * height; }
  PngPixel pixel(std::size_t index) const {
    const std::uint16_t* own = samples.get() + (4 * index);
    return {own[0], own[1], own[2], own[3]};
  }
};

// The bytes must open with kPngMagic.
Result<PngImage> decode_png(std::string_view bytes);

}  // namespace cindertide
