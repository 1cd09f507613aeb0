// Finds a protected region by its name, whatever the letter case and the form of its accents.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "sim/tick/protection.h"

namespace cindertide {

class RegionNames {
 public:
  explicit RegionNames(const Protection& protection) : protection_(protection) {}

  // Returns the region's name in its stored spelling.
  std::optional<std::string> find(std::string_view name);
  // Call after adding or removing a region, to save find() from folding every name again.
  void changed(const std::string& name);

 private:
  const Protection& protection_;
  // By folded name. Release 1 told names apart that fold alike, so several may share one.
  std::multimap<std::string, std::string> names_;
  // The revision of `protection_` that `names_` reflects.
  std::optional<std::uint64_t> revision_;
};

}  // namespace cindertide
