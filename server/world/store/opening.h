// Opening a folder's world to read it. SQLite takes an empty file for a new database, and the
// missing end of a file for zeros, so the files are checked before it is trusted with them.
#pragma once

#include <filesystem>
#include <memory>

#include "server/world/store/world_file.h"

namespace cindertide {

// False if a new world may be made there. Throws if world.db is gone, but other files of its world
// remain.
bool holds_world(const std::filesystem::path& folder);

// Throws, naming the file, unless that is a whole world with a checkpoint. It changes no file.
std::shared_ptr<WorldFile> open_to_read(const std::filesystem::path& folder, Access access);

}  // namespace cindertide
