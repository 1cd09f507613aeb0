#include "server/play/import/import_builder.h"

#include <fmt/format.h>

#include <algorithm>
#include <string>

namespace cindertide {
namespace {

std::string spell(BlockPos pos, const std::string& between) {
  return fmt::format("{1}{0}{2}{0}{3}", between, pos.x, pos.y, pos.z);
}

}  // namespace

Result<ImportBuilder> ImportBuilder::start(const MapSpec& map, BlockPos corner, BlockPos size) {
  const BlockPos room{map.size, map.size, map.height};
  if (!Box{{}, room - size}.contains(corner)) {
    return Error{fmt::format("it is {} blocks, so at {} it goes off the map, which is {}",
                             spell(size, " x "), spell(corner, " "), spell(room, " x "))};
  }
  ImportBuilder builder(map.id, corner);
  builder.import_.size = size;
  return builder;
}

std::uint8_t ImportBuilder::entry_for(Substance substance) {
  std::vector<Substance>& palette = import_.stamp.palette;
  const auto index = std::ranges::find(palette, substance) - palette.begin();
  if (index == std::ssize(palette)) palette.push_back(substance);
  return static_cast<std::uint8_t>(index + 1);
}

bool ImportBuilder::move_to(ChunkAddress chunk) {
  auto found = patches_.find(chunk);
  if (found == patches_.end()) {
    overflowed_ = patches_.size() == kMaxImportChunks;
    if (overflowed_) return false;
    found = patches_.emplace(chunk, StampPatch{chunk}).first;
  }
  latest_ = &found->second;
  return true;
}

Result<Import> ImportBuilder::finish() && {
  if (overflowed_) {
    return Error{fmt::format("it touches over {} chunks; import it in parts", kMaxImportChunks)};
  }
  for (auto& [chunk, patch] : patches_) import_.stamp.patches.push_back(std::move(patch));
  return std::move(import_);
}

}  // namespace cindertide
