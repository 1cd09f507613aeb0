#include "server/play/import/vox_scene.h"

#include <fmt/format.h>

#include <algorithm>
#include <string>

namespace cindertide {
namespace {

constexpr std::size_t kMaxDepth = 256;
// Groups that share children can make a small file expand without bound.
constexpr int kMaxVisits = 1 << 20;

VoxTransform compose(const VoxTransform& outer, const VoxTransform& inner) {
  VoxTransform both;
  for (int axis = 0; axis < 3; ++axis) {
    const int from = outer.from[axis];
    both.from[axis] = inner.from[from];
    both.sign[axis] = outer.sign[axis] * inner.sign[from];
    both.shift[axis] = outer.shift[axis] + (outer.sign[axis] * inner.shift[from]);
  }
  return both;
}

struct Walk {
  const VoxFile* file = nullptr;
  std::vector<VoxInstance> instances;
  std::vector<int> path;
  int visits = 0;
  bool passed_hidden = false;

  Status add(int model, const VoxTransform& transform) {
    if (model < 0 || model >= std::ssize(file->models)) {
      return Error{fmt::format("it has no model {}", model)};
    }
    if (!file->models[model].voxels.empty()) instances.push_back({&file->models[model], transform});
    return Ok{};
  }

  // NOLINTNEXTLINE(misc-no-recursion): kMaxDepth bounds it.
  Status visit(int id, const VoxTransform& outer) {
    const auto fault = [](const std::string& cause) { return Error{"its scene graph " + cause}; };
    const auto found = file->nodes.find(id);
    if (found == file->nodes.end()) return fault(fmt::format("lacks node {}", id));
    if (std::ranges::find(path, id) != path.end()) {
      return fault(fmt::format("has a cycle through node {}", id));
    }
    if (path.size() == kMaxDepth) return fault(fmt::format("is over {} deep", kMaxDepth));
    if (++visits > kMaxVisits) {
      return fault(fmt::format("expands to over {} nodes", kMaxVisits));
    }

    const VoxNode& node = found->second;
    if (node.hidden || file->hidden_layers.contains(node.layer)) {
      passed_hidden = true;
      return Ok{};
    }
    const VoxTransform transform = compose(outer, node.transform);
    if (node.model) return add(*node.model, transform);
    path.push_back(id);
    for (const int child : node.children) {
      if (Status status = visit(child, transform); !status) return status;
    }
    path.pop_back();
    return Ok{};
  }

  Status visit_all(int frame) {
    if (!file->nodes.empty()) return visit(0, {});
    if (file->packed) return add(frame, {});
    for (const VoxModel& model : file->models) {
      if (!model.voxels.empty()) instances.push_back({&model, {}});
    }
    return Ok{};
  }
};

}  // namespace

Result<std::vector<VoxInstance>> visible_instances(const VoxFile& file, int frame) {
  if (file.models.empty()) return Error{"it holds no model"};
  if (std::ranges::all_of(file.models,
                          [](const VoxModel& model) { return model.voxels.empty(); })) {
    return Error{"its models are all empty"};
  }
  Walk walk{&file};
  if (const Status status = walk.visit_all(frame); !status) return status.error();
  if (!walk.instances.empty()) return std::move(walk.instances);
  if (walk.passed_hidden) return Error{"its voxels are all in hidden objects or hidden layers"};
  return Error{fmt::format("its scene shows no voxel in frame {} (frame=)", frame)};
}

}  // namespace cindertide
