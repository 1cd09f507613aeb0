// The log of an import that takes long.
#pragma once

#include <functional>
#include <string>

namespace cindertide {

// For ImportOptions::progress. It logs every two seconds, and gives false once `stopping` is true.
std::function<bool(double)> import_progress(std::string file, std::function<bool()> stopping);

}  // namespace cindertide
