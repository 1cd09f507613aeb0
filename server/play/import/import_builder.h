// Gathers the cells of an import, one at a time, into a stamp.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "server/play/import/import.h"

namespace cindertide {

// A patch takes 32 kB, so this is 512 MiB.
inline constexpr std::size_t kMaxImportChunks = 16384;

class ImportBuilder {
 public:
  // Fails unless a box of that size, with its lowest corner at `corner`, is on the map.
  static Result<ImportBuilder> start(const MapSpec& map, BlockPos corner, BlockPos size);

  // The value by which `set` names the substance. There is room for 255.
  std::uint8_t entry_for(Substance substance);
  // The offset is from the corner, and within the size. A later write replaces an earlier one.
  void set(BlockPos offset, std::uint8_t entry) {
    const BlockPos pos = corner_ + offset;
    const ChunkAddress chunk = chunk_of(map_, pos);
    if ((latest_ == nullptr || latest_->chunk != chunk) && !move_to(chunk)) return;
    std::uint8_t& cell = latest_->cells[local_of(pos).index()];
    import_.cells += static_cast<int>(cell == 0);
    cell = entry;
  }
  // Whether a write was dropped for kMaxImportChunks. Then `finish` fails.
  bool overflowed() const { return overflowed_; }
  Result<Import> finish() &&;

 private:
  ImportBuilder(MapId map, BlockPos corner) : map_(map), corner_(corner) {}
  bool move_to(ChunkAddress chunk);

  MapId map_;
  BlockPos corner_;
  Import import_;
  std::map<ChunkAddress, StampPatch> patches_;
  StampPatch* latest_ = nullptr;
  bool overflowed_ = false;
};

}  // namespace cindertide
