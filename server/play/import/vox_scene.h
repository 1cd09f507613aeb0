// Where the scene graph of a MagicaVoxel file puts each visible model.
#pragma once

#include <vector>

#include "server/play/import/vox_file.h"

namespace cindertide {

struct VoxInstance {
  const VoxModel* model = nullptr;
  VoxTransform transform;

  // Where a voxel of the model lies in the scene.
  BlockPos place(VoxPoint voxel) const {
    const auto along = [&](int axis) {
      const int from = transform.from[axis];
      const int offset = voxel[from] - (model->size[from] / 2);
      // The pivot is a corner of a cell, so a mirror takes cell 0 to cell -1.
      return transform.shift[axis] + (transform.sign[axis] > 0 ? offset : -offset - 1);
    };
    return {along(0), along(1), along(2)};
  }
};

// In the graph's order, without empty models. They point into the file. Fails if there is none.
Result<std::vector<VoxInstance>> visible_instances(const VoxFile& file, int frame);

}  // namespace cindertide
