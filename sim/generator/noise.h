// Smooth seeded noise, and curves to shape it. The generator uses only + - * / and sqrt, which
// IEEE 754 rounds exactly, so every compiler makes the same terrain.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "sim/core/hash.h"
#include "sim/core/vec3.h"

namespace cindertide::terrain {

constexpr double blend(double from, double to, double share) {
  return from + ((to - from) * share);
}
constexpr double squared(double value) { return value * value; }
constexpr double eased(double share) { return share * share * (3 - (2 * share)); }
// 0 at `from` and 1 at `to`, either of which may be the greater, and level beyond them.
constexpr double ramp(double value, double from, double to) {
  return eased(std::clamp((value - from) / (to - from), 0.0, 1.0));
}
inline double distance(double dx, double dy) { return std::sqrt(squared(dx) + squared(dy)); }

// Each use of randomness has its own field of noise, so that no two show the same pattern.
enum class Field : std::uint8_t {
  kLand,
  kHills,
  kRanges,
  kRidges,
  kWoods,
  kFringe,
  kLakes,
  kShores,
  kDeepCaves,
  kHighCaves,
  kCaveLevels,
  kTrees,
};

class Noise {
 public:
  constexpr Noise(std::uint64_t seed, Field field) : key_(hash_values(seed, field)) {}

  constexpr std::uint64_t bits(int x, int y) const {
    return mix64(key_ + (static_cast<std::uint64_t>(x) * 0x9E3779B97F4A7C15ULL) +
                 (static_cast<std::uint64_t>(y) * 0xC2B2AE3D27D4EB4FULL));
  }

  // Mostly within 0.5 of 0, with features about `span` blocks across. Each further octave adds
  // detail of half the size and height.
  double at(double x, double y, double span, int octaves = 1) const {
    x /= span;
    y /= span;
    double sum = 0;
    double weight = 1;
    for (int octave = 0; octave < octaves; ++octave) {
      // Turned and moved each time, to hide the lattice.
      const double turned = (0.8 * x) - (0.6 * y) + 17.3;
      y = (0.6 * x) + (0.8 * y) + 5.7;
      sum += weight * gradient_noise(turned, y);
      x = 2 * turned;
      y *= 2;
      weight /= 2;
    }
    return sum;
  }

 private:
  double gradient_noise(double x, double y) const {
    const int cell_x = floor_to_int(x);
    const int cell_y = floor_to_int(y);
    const double dx = x - cell_x;
    const double dy = y - cell_y;
    const auto corner = [&](int right, int up) {
      const std::uint64_t slope = bits(cell_x + right, cell_y + up);
      return (static_cast<std::int8_t>(slope) * (dx - right)) +
             (static_cast<std::int8_t>(slope >> 8U) * (dy - up));
    };
    return blend(blend(corner(0, 0), corner(1, 0), eased(dx)),
                 blend(corner(0, 1), corner(1, 1), eased(dx)), eased(dy)) /
           96;
  }

  std::uint64_t key_;
};

}  // namespace cindertide::terrain
