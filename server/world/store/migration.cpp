#include "server/world/store/migration.h"

#include <fmt/format.h>

#include <array>

namespace cindertide {
namespace {

// Format 2 adds fields at the ends of structs, and kinds of records. Every row stays as it is.
void migrate_from_1(WorldFile& /*file*/) {}

// A step for each earlier format, oldest first. A world is read before it is migrated, so a step
// that changes what a row means also needs readers to be given a migrated copy.
constexpr std::array kMigrations{migrate_from_1};
static_assert(kMigrations.size() == kFormatVersion - 1, "each earlier format needs a step");

}  // namespace

void migrate(WorldFile& file) {
  for (std::int64_t format = file.format(); format < kFormatVersion; ++format) {
    kMigrations.at(format - 1)(file);
  }
  file.database().execute(fmt::format("PRAGMA user_version = {}", kFormatVersion));
}

}  // namespace cindertide
