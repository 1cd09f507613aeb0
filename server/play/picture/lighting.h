// The three faces of a box that the viewer sees, and the sunlight and skylight on them.
#pragma once

#include <array>

#include "server/play/picture/canvas.h"
#include "server/play/picture/cutout.h"

namespace cindertide {

struct VisibleFace {
  BlockPos normal, along_s, along_t;
  // The share of full sunlight and skylight that it gets in the open.
  double sun = 0, sky = 0;

  Quad of_box(Vec3 low, Vec3 size) const;
  // What multiplies a colour. Both shares are from 0 to 1.
  Rgb light(double sunlit, double open) const;
};

inline constexpr std::array<VisibleFace, 3> kVisibleFaces{{
    {{0, 0, 1}, {1, 0, 0}, {0, 1, 0}, 1.0, 1.0},
    {{-1, 0, 0}, {0, 1, 0}, {0, 0, 1}, 0.62, 0.88},
    {{0, -1, 0}, {1, 0, 0}, {0, 0, 1}, 0.0, 0.84},
}};

bool is_sunlit(const Cutout& cutout, Vec3 point);

// The light on one face of a cell, blended from its corners.
class FaceLight {
 public:
  FaceLight(const Cutout& cutout, BlockPos cell, const VisibleFace& face);
  Rgb at(double s, double t) const {
    return mix(mix(corners_[0], corners_[1], s), mix(corners_[2], corners_[3], s), t);
  }

 private:
  std::array<Rgb, 4> corners_;
};

}  // namespace cindertide
