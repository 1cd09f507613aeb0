// Protected regions. The rules read them as a bit a cell, which only the chunks that they touch
// have.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "sim/tick/command.h"
#include "sim/world/world.h"

namespace cindertide {

class Protection {
 public:
  const std::map<std::string, Region, std::less<>>& regions() const { return regions_; }
  // It changes whenever the regions do.
  std::uint64_t revision() const { return revision_; }
  // In order of name. Loaded or not.
  std::vector<const Region*> regions_touching(MapId map, const Box& box) const;
  std::vector<Box> boxes_touching(MapId map, const Box& box) const;

  // Both leave chunks to `shield`.
  void add(const Region& region) {
    regions_.insert_or_assign(region.name, region);
    ++revision_;
  }
  void remove(const std::string& name) {
    regions_.erase(name);
    ++revision_;
  }
  // Sets the bits of each chunk of a loaded column, and returns the chunks where they changed.
  std::vector<ChunkAddress> shield(World& world, ColumnAddress column) const;

 private:
  std::map<std::string, Region, std::less<>> regions_;
  std::uint64_t revision_ = 0;
};

}  // namespace cindertide
