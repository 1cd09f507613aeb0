// Looking for damage in a world file, without running the world.
#pragma once

#include <string>
#include <vector>

#include "server/world/store/reporting.h"

namespace cindertide {

// What SQLite finds wrong with its own pages and indices. It reads the whole file.
std::vector<std::string> structure_problems(WorldFile& file);
// Only the faults of indices, which can hide a row so that no checksum fails. It reads no chunk.
std::vector<std::string> index_problems(WorldFile& file);

// Reports each row that is corrupt or missing, in the world or in its history.
void check_rows(WorldFile& file, DamageLog& damage, const StoreHooks& hooks);

// A sentence for each fault in the file's structure, and for each row that check_rows or anything
// before it has reported, unless that row is set aside.
std::vector<std::string> find_problems(WorldFile& file, DamageLog& damage, const StoreHooks& hooks);

// Throws if there are problems, saying that no backup of `folder` was made.
void reject_damaged_copy(const std::vector<std::string>& problems,
                         const std::filesystem::path& folder);

// The first few problems, as part of a sentence.
std::string list_problems(const std::vector<std::string>& problems);

}  // namespace cindertide
