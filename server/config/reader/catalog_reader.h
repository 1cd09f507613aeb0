// Turns [[material]], [[fluid_type]], [[reaction]] and [[entity]] tables into a valid Catalog.
#pragma once

#include <array>
#include <span>
#include <string_view>
#include <vector>

#include "server/config/reader/document.h"
#include "sim/world/catalog.h"

namespace cindertide {

// [[fluid_type]] is so named because TOML lets no list share a name with the section [fluid].
inline constexpr std::array<std::string_view, 4> kCatalogLists{"material", "fluid_type", "reaction",
                                                               "entity"};

// The shipped catalog with a game's own tables on top. A table with a new name adds an entry, and
// one with a shipped name changes only the keys that it gives. Tables of other lists are ignored.
Result<Catalog> read_catalog(std::span<const ConfigTable> additions = {});

// The keys of one of kCatalogLists.
std::vector<std::string_view> catalog_keys(std::string_view list);

}  // namespace cindertide
