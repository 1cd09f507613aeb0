#include "server/play/commands/confinement.h"

#include <algorithm>
#include <string>

namespace cindertide {
namespace {

namespace fs = std::filesystem;

bool is_within(const fs::path& folder, const fs::path& path) {
  return std::mismatch(folder.begin(), folder.end(), path.begin(), path.end()).first ==
         folder.end();
}

}  // namespace

Status check_confined(const fs::path& folder, const fs::path& file) {
  if (folder.empty()) return Error{"no file may be named from here, since admin.folder is not set"};
  // The system would end the path at a zero byte, and so open another than the one checked.
  if (file.native().find('\0') != std::string::npos) return Error{"FILE holds a zero byte"};
  if (!is_within(folder, file)) return Error{"FILE must be inside admin.folder"};
  fs::path reached = folder;
  for (auto part = std::next(file.begin(), std::distance(folder.begin(), folder.end()));
       part != file.end(); ++part) {
    if (*part == "..") return Error{"FILE must be inside admin.folder, and have no .."};
    if (part->empty() || *part == ".") continue;
    reached /= *part;
    std::error_code error;
    if (!fs::is_symlink(reached, error)) continue;
    reached = fs::canonical(reached, error);
    if (error || !is_within(folder, reached)) {
      return Error{"FILE follows a link that leads nowhere inside admin.folder"};
    }
  }
  // Writers put a temporary file beside the one that they are given.
  if (reached == folder) return Error{"FILE must be inside admin.folder, not that folder itself"};
  return Ok{};
}

}  // namespace cindertide
