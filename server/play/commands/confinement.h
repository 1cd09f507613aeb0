// Keeps the files that a remote command names inside one folder.
#pragma once

#include <filesystem>

#include "sim/core/result.h"

namespace cindertide {

// `folder` is canonical, or empty to allow no file. `file` need not exist. A symbolic link is
// followed only to something that exists inside the folder.
Status check_confined(const std::filesystem::path& folder, const std::filesystem::path& file);

}  // namespace cindertide
