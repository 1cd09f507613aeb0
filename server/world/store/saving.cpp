#include "server/world/store/saving.h"

#include <fmt/format.h>

namespace cindertide {

std::string hash_text(std::uint64_t hash) { return fmt::format("{:016x}", hash); }

}  // namespace cindertide
