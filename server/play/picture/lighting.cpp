#include "server/play/picture/lighting.h"

namespace cindertide {
namespace {

// From the viewer's left, and under a block long so that a ray does not step over a wall.
constexpr Vec3 kTowardSun{-0.56, 0.23, 0.66};
constexpr int kLongestShadowSteps = 96;
constexpr Rgb kSunlight{0.52, 0.46, 0.33};
constexpr Rgb kSkylight{0.60, 0.64, 0.72};
constexpr double kDimmingPerNeighbour = 0.14;

Vec3 scaled(BlockPos axis, Vec3 size) {
  return {axis.x * size.x, axis.y * size.y, axis.z * size.z};
}

}  // namespace

Quad VisibleFace::of_box(Vec3 low, Vec3 size) const {
  return {low + Vec3{0, 0, normal.z * size.z}, scaled(along_s, size), scaled(along_t, size)};
}

Rgb VisibleFace::light(double sunlit, double open) const {
  return ((kSunlight * (sun * sunlit)) + (kSkylight * sky)) * open;
}

bool is_sunlit(const Cutout& cutout, Vec3 point) {
  for (int step = 0; step < kLongestShadowSteps && point.z < cutout.box().high.z + 1; ++step) {
    if (cutout.solid(block_of(point))) return false;
    point = point + kTowardSun;
  }
  return true;
}

FaceLight::FaceLight(const Cutout& cutout, BlockPos cell, const VisibleFace& face) {
  const BlockPos front = cell + face.normal;
  for (int corner = 0; corner < 4; ++corner) {
    const BlockPos to_s = (corner & 1) != 0 ? face.along_s : BlockPos{} - face.along_s;
    const BlockPos to_t = (corner & 2) != 0 ? face.along_t : BlockPos{} - face.along_t;
    double open = 1;
    for (const BlockPos beside : {to_s, to_t, to_s + to_t}) {
      if (cutout.solid(front + beside)) open -= kDimmingPerNeighbour;
    }
    const Vec3 point = centre_of(front) + scaled(to_s + to_t - face.normal, {0.45, 0.45, 0.45});
    corners_[corner] = face.light(face.sun > 0 && is_sunlit(cutout, point) ? 1 : 0, open);
  }
}

}  // namespace cindertide
