// The world as a search for a safe place reads it: stacks of open cells over a footprint.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "sim/motion/body.h"
#include "sim/physics/environment.h"

namespace cindertide {

// The layers from `low` up to but not including `ceiling`, which are open over a whole footprint.
struct Clearing {
  int low = 0;
  int ceiling = kOpenSky;
  // The top of the liquid that lies on its floor, or `low` if there is none.
  int surface = 0;
  // The lowest layer with harmful fluid or a flame, counting the floor.
  int lowest_harm = kOpenSky;
  // False if what is under it is a region's open cells.
  bool has_floor = true;
};

// Reads the live world, and must not be kept across a change to it.
class ClearingReader {
 public:
  // The cells of the `barred` boxes count as closed. Each box must be a protected region.
  ClearingReader(const Environment& environment, MapId map, std::vector<Box> barred);

  // From the bottom up. There are none if the footprint is not all loaded. Its z is ignored.
  std::vector<Clearing> over(const Box& footprint);
  // How many cells and regions it has looked at, but for the open air.
  std::int64_t work() const { return work_; }

 private:
  struct Layer {
    bool solid = false, barred = false, liquid = false, harmful = false;
  };

  std::optional<int> sky_over(const Box& footprint) const;
  void read_cell(BlockPos pos, Layer& layer);
  bool has_flame(const Box& cells) const;

  const Environment& environment_;
  MapId map_;
  std::vector<Box> barred_;
  const Chunk* last_chunk_ = nullptr;
  std::int64_t work_ = 0;
};

}  // namespace cindertide
