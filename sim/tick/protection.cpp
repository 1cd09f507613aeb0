#include "sim/tick/protection.h"

namespace cindertide {
namespace {

std::uint64_t hash_of(const Region& region) {
  const auto& [low, high] = region.box;
  std::uint64_t hash = hash_values(hash_name(region.name), region.map, low.x, low.y, low.z, high.x,
                                   high.y, high.z, hash_name(region.owner));
  for (const std::string& owner : region.other_owners) hash = hash_values(hash, hash_name(owner));
  return hash;
}

}  // namespace

void Protection::add(const Region& region) {
  remove(region.name);
  regions_.emplace(region.name, region);
  digest_ += hash_of(region);
  ++revision_;
}

void Protection::remove(const std::string& name) {
  const auto removed = regions_.extract(name);
  if (removed.empty()) return;
  digest_ -= hash_of(removed.mapped());
  ++revision_;
}

std::vector<const Region*> Protection::regions_touching(MapId map, const Box& box) const {
  std::vector<const Region*> found;
  for (const auto& [name, region] : regions_) {
    if (region.map == map && !region.box.clipped(box).empty()) found.push_back(&region);
  }
  return found;
}

std::vector<Box> Protection::boxes_touching(MapId map, const Box& box) const {
  std::vector<Box> boxes;
  for (const Region* region : regions_touching(map, box)) boxes.push_back(region->box);
  return boxes;
}

std::vector<ChunkAddress> Protection::shield(World& world, ColumnAddress column) const {
  const auto near = regions_touching(column.map, world.find_map(column.map)->box_of(column));
  std::vector<ChunkAddress> changed;
  for (const Chunk& chunk : world.find_column(column)->chunks) {
    Cow<CellBits> cells;
    for (const Region* region : near) {
      const Box inside = region->box.clipped(Box::of(chunk.address));
      if (inside.empty()) continue;
      if (!cells) cells = Cow<CellBits>::make();
      const LocalBox part{local_of(inside.low), local_of(inside.high)};
      CellBits& bits = cells.edit();
      part.for_each_row([&](int row) { bits[row] |= part.row_bits(); });
    }
    if ((!cells && !chunk.shielded) || (cells && *cells == chunk.shield())) continue;
    world.find_chunk(chunk.address)->shielded = cells;
    changed.push_back(chunk.address);
  }
  return changed;
}

}  // namespace cindertide
