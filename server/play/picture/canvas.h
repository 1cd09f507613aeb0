// Pixels with depths, and the isometric projection onto them. x runs up to the right, and y up to
// the left, so the line of sight is (1, 1, -1).
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <vector>

#include "server/play/picture/picture.h"

namespace cindertide {

// Each from 0 to 255. More is clipped when it is painted.
struct Rgb {
  double red = 0, green = 0, blue = 0;

  static constexpr Rgb of(Colour colour) {
    return {1.0 * (colour >> 16U), 1.0 * ((colour >> 8U) & 0xFFU), 1.0 * (colour & 0xFFU)};
  }
  friend constexpr Rgb operator+(Rgb a, Rgb b) {
    return {a.red + b.red, a.green + b.green, a.blue + b.blue};
  }
  friend constexpr Rgb operator*(Rgb a, Rgb b) {
    return {a.red * b.red, a.green * b.green, a.blue * b.blue};
  }
  friend constexpr Rgb operator*(Rgb a, double by) { return a * Rgb{by, by, by}; }
};

constexpr Rgb mix(Rgb from, Rgb to, double share) { return (from * (1 - share)) + (to * share); }

// The points origin + s * along_s + t * along_t, for s and t from 0 to 1.
struct Quad {
  Vec3 origin, along_s, along_t;
};

// A pixel that a quad covers, in front of what is there.
struct Fragment {
  int pixel = 0;
  double s = 0, t = 0;
  double depth = 0;
  // In blocks along any one axis, to the opaque surface behind.
  double clearance = 0;
};

class Canvas {
 public:
  static PictureSize size_for(const Box& box, int scale);
  Canvas(const Box& box, int scale, Rgb background);

  PictureSize size() const { return size_; }
  int scale() const { return scale_; }
  // Three bytes a pixel, row by row from the top.
  const std::vector<std::uint8_t>& bytes() const { return bytes_; }

  // Calls shade(Fragment). No two quads that share an edge cover the same pixel.
  template <typename Shade>
  void cover(const Quad& quad, Shade shade) const {
    const Vec3 origin = project(quad.origin - low_) + offset_;
    const Vec3 a = project(quad.along_s);
    const Vec3 b = project(quad.along_t);
    const double inverse = 1 / ((a.x * b.y) - (a.y * b.x));
    const auto [first_x, last_x] = extent(origin.x, a.x, b.x, size_.width);
    const auto [first_y, last_y] = extent(origin.y, a.y, b.y, size_.height);
    for (int y = first_y; y <= last_y; ++y) {
      for (int x = first_x; x <= last_x; ++x) {
        // Just off the pixel's centre, which could lie exactly on an edge.
        const double dx = x + 0.501 - origin.x;
        const double dy = y + 0.503 - origin.y;
        const double s = ((dx * b.y) - (dy * b.x)) * inverse;
        const double t = ((dy * a.x) - (dx * a.y)) * inverse;
        if (s < 0 || s >= 1 || t < 0 || t >= 1) continue;
        const int pixel = (y * size_.width) + x;
        const double depth = origin.z + (s * a.z) + (t * b.z);
        if (depth < depths_[pixel]) shade(Fragment{pixel, s, t, depth, depths_[pixel] - depth});
      }
    }
  }

  // Hides whatever is drawn behind it later.
  void paint(const Fragment& fragment, Rgb colour);
  void blend(const Fragment& fragment, Rgb colour, double opacity);

 private:
  // Into pixels right, pixels down, and depth.
  Vec3 project(Vec3 v) const {
    return {(v.x - v.y) * scale_, -(((v.x + v.y) / 2) + v.z) * scale_, (v.x + v.y - v.z) / 3};
  }
  static std::array<int, 2> extent(double from, double a, double b, int pixels) {
    return {std::max(0, floor_to_int(from + std::min(a, 0.0) + std::min(b, 0.0))),
            std::min(pixels - 1, floor_to_int(from + std::max(a, 0.0) + std::max(b, 0.0)))};
  }

  int scale_;
  PictureSize size_;
  Vec3 low_;
  Vec3 offset_;
  std::vector<std::uint8_t> bytes_;
  std::vector<float> depths_;
};

}  // namespace cindertide
