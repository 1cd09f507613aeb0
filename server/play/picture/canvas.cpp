#include "server/play/picture/canvas.h"

#include <limits>

namespace cindertide {
namespace {

constexpr int kMarginBlocks = 3;

}  // namespace

PictureSize Canvas::size_for(const Box& box, int scale) {
  const BlockPos size = box.high - box.low + BlockPos{1, 1, 1};
  const int across = size.x + size.y;
  return {(across + (2 * kMarginBlocks)) * scale,
          (((across + 1) / 2) + size.z + (2 * kMarginBlocks)) * scale};
}

Canvas::Canvas(const Box& box, int scale, Rgb background)
    : scale_(scale),
      size_(size_for(box, scale)),
      low_(centre_of(box.low) - Vec3{0.5, 0.5, 0.5}),
      offset_{1.0 * (box.high.y - box.low.y + 1 + kMarginBlocks) * scale,
              1.0 * (size_.height - (kMarginBlocks * scale)), 0},
      bytes_(std::size_t{3} * size_.width * size_.height),
      depths_(bytes_.size() / 3, std::numeric_limits<float>::max()) {
  for (int pixel = 0; pixel < std::ssize(depths_); ++pixel) blend({pixel}, background, 1);
}

void Canvas::paint(const Fragment& fragment, Rgb colour) {
  blend(fragment, colour, 1);
  depths_[fragment.pixel] = static_cast<float>(fragment.depth);
}

void Canvas::blend(const Fragment& fragment, Rgb colour, double opacity) {
  std::size_t at = std::size_t{3} * fragment.pixel;
  for (const double channel : {colour.red, colour.green, colour.blue}) {
    std::uint8_t& byte = bytes_[at++];
    byte = static_cast<std::uint8_t>(std::min(255.0, byte + ((channel - byte) * opacity) + 0.5));
  }
}

}  // namespace cindertide
