#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <string>

#include "server/play/import/formats.h"
#include "server/play/import/height_field.h"
#include "server/play/import/import_builder.h"

namespace cindertide {
namespace {

constexpr int kDefaultHeight = 64;
constexpr int kSoilDepth = 4;

// The image as heights of ground, with its top row at the greatest y.
struct Relief {
  HeightField image;
  int top_height = 0;
  int water_height = 0;

  // 0 where there is none.
  int ground(int x, int y) const {
    const std::int64_t level = image.levels[((image.height - 1 - y) * image.width) + x];
    if (level == HeightField::kNoGround) return 0;
    const int range = std::max(image.high - image.low, 1);
    return 1 + static_cast<int>((((level - image.low) * (top_height - 1)) + (range / 2)) / range);
  }

  Box bounds() const {
    Box all{{image.width, image.height, 0}, {-1, -1, water_height - 1}};
    for (int y = 0; y < image.height; ++y) {
      for (int x = 0; x < image.width; ++x) {
        const int height = ground(x, y);
        if (height == 0) continue;
        all.low = {std::min(all.low.x, x), std::min(all.low.y, y), 0};
        all.high = {std::max(all.high.x, x), y, std::max(all.high.z, height - 1)};
      }
    }
    return all;
  }
};

struct Strata {
  std::uint8_t rock = 0, soil = 0, turf = 0, bed = 0, water = 0;

  std::uint8_t at(int z, int ground, bool flooded) const {
    if (z >= ground) return water;
    if (z == ground - 1) return flooded ? bed : turf;
    return z >= ground - kSoilDepth ? soil : rock;
  }
};

Result<Strata> choose_strata(const ImportRequest& request, ImportBuilder& builder) {
  std::string missing;
  const auto entry = [&](const char* name, std::optional<Substance> substance) {
    if (!substance) substance = request.catalog->find_substance(name);
    if (!substance) missing = name;
    return builder.entry_for(substance.value_or(Substance{}));
  };
  const std::optional<Substance> as = request.options.as;
  Strata strata{entry("stone", as), entry("dirt", as), entry("grass", as)};
  if (request.options.water) {
    strata.bed = entry("sand", as);
    strata.water = entry("water", {});
  }
  if (!missing.empty()) return Error{"it needs the material " + missing + ", which is not defined"};
  return strata;
}

Status check_options(const ImportOptions& options) {
  if (!options.palette.empty() || options.frame) {
    return Error{"palette= and frame= are for MagicaVoxel models, and this is a heightmap"};
  }
  if (const int height = options.height.value_or(1); height < 1 || height > kMaxMapHeight) {
    return Error{fmt::format("height= must be from 1 to {}", kMaxMapHeight)};
  }
  if (const int water = options.water.value_or(0); water < 0 || water > kMaxMapHeight) {
    return Error{fmt::format("water= must be from 0 to {}", kMaxMapHeight)};
  }
  return Ok{};
}

// Layer by layer, because a whole stack of cells at once misses the cache at every one.
void write_row(const Relief& relief, const Strata& strata, BlockPos first, int count,
               BlockPos origin, ImportBuilder& builder) {
  std::array<int, kChunkEdge> grounds{};
  for (int x = 0; x < count; ++x) grounds[x] = relief.ground(first.x + x, first.y);
  const int top = std::max(std::ranges::max(grounds), relief.water_height);
  for (int z = 0; z < top; ++z) {
    for (int x = 0; x < count; ++x) {
      const int ground = grounds[x];
      if (ground == 0 || z >= std::max(ground, relief.water_height)) continue;
      builder.set(first + BlockPos{x, 0, z} - origin,
                  strata.at(z, ground, ground < relief.water_height));
    }
  }
}

}  // namespace

Result<Import> import_heightmap(const ImportRequest& request) {
  if (const Status valid = check_options(request.options); !valid) return valid.error();
  Result<HeightField> image = read_height_field(request.bytes, request.options.encoding);
  if (!image) return image.error();
  const Relief relief{std::move(*image), request.options.height.value_or(kDefaultHeight),
                      request.options.water.value_or(0)};
  const Box bounds = relief.bounds();
  const BlockPos size = bounds.high - bounds.low + BlockPos{1, 1, 1};
  Result<ImportBuilder> builder = ImportBuilder::start(*request.map, request.corner, size);
  if (!builder) return builder.error();
  const Result<Strata> strata = choose_strata(request, *builder);
  if (!strata) return strata.error();
  for (int y = bounds.low.y; y <= bounds.high.y; ++y) {
    if (!request.options.progress(static_cast<double>(y - bounds.low.y) / size.y))
      return import_stopped();
    for (int x = bounds.low.x; x <= bounds.high.x && !builder->overflowed(); x += kChunkEdge) {
      const int count = std::min(kChunkEdge, bounds.high.x - x + 1);
      write_row(relief, *strata, {x, y, 0}, count, bounds.low, *builder);
    }
  }
  Result<Import> terrain = std::move(*builder).finish();
  if (terrain) terrain->elevation = relief.image.elevation;
  return terrain;
}

}  // namespace cindertide
