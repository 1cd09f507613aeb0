#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <string>

#include "server/play/import/formats.h"
#include "server/play/import/import_builder.h"
#include "server/play/import/vox_scene.h"

namespace cindertide {
namespace {

constexpr std::size_t kMaxPlacedVoxels = std::size_t{1} << 28;

using Entries = std::array<std::uint8_t, kVoxColours>;

// In lightness and two opposing hues, which weighs hue more than a distance in RGB would.
int colour_distance(Colour a, Colour b) {
  const auto gap = [&](unsigned shift) {
    return static_cast<int>((a >> shift) & 0xFFU) - static_cast<int>((b >> shift) & 0xFFU);
  };
  const int lightness = gap(16) + (2 * gap(8)) + gap(0);
  const int red_green = 4 * (gap(16) - gap(8));
  const int yellow_blue = 2 * (gap(16) + gap(8) - (2 * gap(0)));
  return (lightness * lightness) + (red_green * red_green) + (yellow_blue * yellow_blue);
}

// A fluid needs its exact colour: a blue teapot must not run away as water, nor a red roof as lava.
Substance substance_for(Colour colour, const Catalog& catalog) {
  Substance nearest;
  int least = std::numeric_limits<int>::max();
  for (std::size_t id = 0; id < catalog.materials.size(); ++id) {
    const Material& material = catalog.materials[id];
    const int distance = colour_distance(colour, material.colour);
    if (material.solid && distance < least) {
      least = distance;
      nearest = {static_cast<MaterialId>(id), {}};
    }
  }
  // Black is also the colour of a fluid that was given none.
  if (least == 0 || colour == 0) return nearest;
  for (std::size_t id = 0; id < catalog.fluids.size(); ++id) {
    if (catalog.fluids[id].colour == colour) return {kAir, static_cast<FluidTypeId>(id)};
  }
  return nearest;
}

ImportedColour choose_substance(const VoxFile& file, int stored_index,
                                const ImportRequest& request) {
  const int index = file.shown_index[stored_index];
  const Colour colour = file.colours[stored_index];
  const ImportOptions& options = request.options;
  const auto chosen = options.palette.find(index);
  const std::optional<Substance> given =
      chosen == options.palette.end() ? options.as : chosen->second;
  return {index, colour, given ? *given : substance_for(colour, *request.catalog)};
}

Box bounds_of(const VoxInstance& instance) {
  const auto [low, high] = instance.model->bounds;
  return Box::between(instance.place({low.x, low.y, low.z}),
                      instance.place({high.x, high.y, high.z}));
}

Result<Box> scene_bounds(const std::vector<VoxInstance>& instances) {
  Box all = bounds_of(instances.front());
  std::size_t voxels = 0;
  for (const VoxInstance& instance : instances) {
    const Box own = bounds_of(instance);
    all = {Box::between(all.low, own.low).low, Box::between(all.high, own.high).high};
    voxels += instance.model->voxels.size() / 4;
  }
  if (voxels > kMaxPlacedVoxels) {
    return Error{fmt::format("it places {} voxels, and the limit is {}", voxels, kMaxPlacedVoxels)};
  }
  return all;
}

void write_instance(const VoxInstance& instance, BlockPos origin, const Entries& entries,
                    ImportBuilder& builder) {
  const std::string_view voxels = instance.model->voxels;
  const auto byte = [&](std::size_t at) -> int { return static_cast<std::uint8_t>(voxels[at]); };
  for (std::size_t at = 0; at < voxels.size() && !builder.overflowed(); at += 4) {
    if (const int colour = byte(at + 3); colour != 0) {
      builder.set(instance.place({byte(at), byte(at + 1), byte(at + 2)}) - origin, entries[colour]);
    }
  }
}

}  // namespace

Result<Import> import_model(const ImportRequest& request) {
  if (request.options.height || request.options.water || request.options.encoding) {
    return Error{
        "height=, water= and encoding= are for heightmaps, and this is a MagicaVoxel model"};
  }
  const int frame = request.options.frame.value_or(0);
  if (frame < 0) return Error{"frame= must be 0 or more"};
  const Result<VoxFile> file = parse_vox(request.bytes, frame);
  if (!file) return file.error();
  const auto instances = visible_instances(*file, frame);
  if (!instances) return instances.error();
  const Result<Box> bounds = scene_bounds(*instances);
  if (!bounds) return bounds.error();

  const BlockPos size = bounds->high - bounds->low + BlockPos{1, 1, 1};
  Result<ImportBuilder> builder = ImportBuilder::start(*request.map, request.corner, size);
  if (!builder) return builder.error();
  std::bitset<kVoxColours> used;
  for (const VoxInstance& instance : *instances) used |= instance.model->colours;
  Entries entries{};
  std::vector<ImportedColour> colours;
  for (int index = 1; index < kVoxColours; ++index) {
    if (!used[index]) continue;
    colours.push_back(choose_substance(*file, index, request));
    entries[index] = builder->entry_for(colours.back().substance);
  }
  std::ranges::sort(colours, {}, &ImportedColour::index);

  for (double done = 0; const VoxInstance& instance : *instances) {
    if (!request.options.progress(done++ / static_cast<double>(instances->size())))
      return import_stopped();
    write_instance(instance, bounds->low, entries, *builder);
  }
  Result<Import> model = std::move(*builder).finish();
  if (model) model->colours = std::move(colours);
  return model;
}

}  // namespace cindertide
