#include "server/play/script/region_index.h"

#include <bit>

#include "sim/core/hash.h"

namespace cindertide::script {

// Tiles grow by fours, so that there are few grids to look in.
RegionIndex::Grid RegionIndex::grid_of(const Box& box) {
  const auto shift = [](int span) {
    return (static_cast<int>(std::bit_width(static_cast<unsigned>(span) | 1U)) + 1) / 2 * 2;
  };
  return {shift(box.high.x - box.low.x), shift(box.high.y - box.low.y)};
}

// Tiles that share a hash only make a search longer.
std::uint64_t RegionIndex::tile_of(MapId map, Grid grid, int x, int y) {
  return hash_values(raw(map), grid.first, grid.second, x >> grid.first, y >> grid.second);
}

std::set<std::uint64_t> RegionIndex::tiles_of(const Place& place) {
  const auto& [low, high] = place.box;
  std::set<std::uint64_t> tiles;
  for (const int x : {low.x, high.x}) {
    for (const int y : {low.y, high.y}) tiles.insert(tile_of(place.map, grid_of(place.box), x, y));
  }
  return tiles;
}

void RegionIndex::set(const std::string& name, const Place& place) {
  erase(name);
  const Places::value_type& entry = *places_.emplace(name, place).first;
  ++grids_[grid_of(place.box)];
  for (const std::uint64_t tile : tiles_of(place)) tiles_[tile].insert(&entry);
}

void RegionIndex::erase(const std::string& name) {
  const auto entry = places_.find(name);
  if (entry == places_.end()) return;
  for (const std::uint64_t tile : tiles_of(entry->second)) {
    auto& filed = tiles_.at(tile);
    filed.erase(&*entry);
    if (filed.empty()) tiles_.erase(tile);
  }
  const Grid grid = grid_of(entry->second.box);
  if (--grids_[grid] == 0) grids_.erase(grid);
  places_.erase(entry);
}

void RegionIndex::find_names(MapId map, BlockPos cell, std::vector<std::string>& names) const {
  for (const auto& [grid, count] : grids_) {
    const auto tile = tiles_.find(tile_of(map, grid, cell.x, cell.y));
    if (tile == tiles_.end()) continue;
    for (const auto* entry : tile->second) {
      const auto& [name, place] = *entry;
      if (place.map == map && place.box.contains(cell)) names.push_back(name);
    }
  }
}

}  // namespace cindertide::script
