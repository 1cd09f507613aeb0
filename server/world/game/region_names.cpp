#include "server/world/game/region_names.h"

#include "server/base/names.h"

namespace cindertide {

std::optional<std::string> RegionNames::find(std::string_view name) {
  if (protection_.regions().contains(name)) return std::string(name);
  if (std::exchange(revision_, protection_.revision()) != protection_.revision()) {
    names_.clear();
    for (const auto& [each, region] : protection_.regions())
      names_.emplace(folded_name(each), each);
  }
  const auto found = names_.find(folded_name(name));
  return found == names_.end() ? std::nullopt : std::optional(found->second);
}

void RegionNames::changed(const std::string& name) {
  if (revision_ != protection_.revision() - 1) return;
  revision_ = protection_.revision();
  std::string folded = folded_name(name);
  if (protection_.regions().contains(name)) {
    names_.emplace(std::move(folded), name);
    return;
  }
  for (auto [each, end] = names_.equal_range(folded); each != end; ++each) {
    if (each->second != name) continue;
    names_.erase(each);
    return;
  }
}

}  // namespace cindertide
