// The land that the seed decides: seas, hills, mountains, woods and lakes.
#pragma once

#include <cstdint>
#include <vector>

#include "sim/generator/site.h"

namespace cindertide::terrain {

class Wilds {
 public:
  // For sites within `area`.
  Wilds(std::uint64_t seed, const Box& area);
  Site site(int x, int y) const;

 private:
  struct Lake {
    int x = 0, y = 0;
    double radius = 0;
    int level = 0;
  };

  double height(int x, int y) const;
  void add_lake(int plot_x, int plot_y);
  void dig(const Lake& lake, int x, int y, Site& site) const;

  Noise land_, hills_, ranges_, ridges_, woods_, lakes_, shores_;
  std::vector<Lake> near_lakes_;
};

}  // namespace cindertide::terrain
