// Named boxes, found by a cell that they hold. Adding, moving or removing one costs the same
// whatever its size, and however many there are.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "sim/core/coords.h"

namespace cindertide::script {

struct Place {
  MapId map{};
  Box box;

  friend bool operator==(const Place&, const Place&) = default;
};

// Each box is filed in a grid whose tiles are at least as long and as wide as it is, so it lies on
// at most four of them.
class RegionIndex {
 public:
  using Places = std::map<std::string, Place, std::less<>>;

  RegionIndex() = default;
  RegionIndex(const RegionIndex&) = delete;
  RegionIndex& operator=(const RegionIndex&) = delete;

  const Places& places() const { return places_; }
  void set(const std::string& name, const Place& place);
  void erase(const std::string& name);
  // Appends them in no fixed order.
  void find_names(MapId map, BlockPos cell, std::vector<std::string>& names) const;

 private:
  // The base 2 logarithms of a tile's size in x and y.
  using Grid = std::pair<int, int>;

  static Grid grid_of(const Box& box);
  static std::uint64_t tile_of(MapId map, Grid grid, int x, int y);
  static std::set<std::uint64_t> tiles_of(const Place& place);

  Places places_;
  // How many boxes each grid has. A grid with no boxes has no entry.
  std::map<Grid, int> grids_;
  std::unordered_map<std::uint64_t, std::set<const Places::value_type*>> tiles_;
};

}  // namespace cindertide::script
