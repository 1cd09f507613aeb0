// Bringing a file of an earlier format to this build's.
#pragma once

#include "server/world/store/world_file.h"

namespace cindertide {

// Call it within a transaction. It writes the format number even if that is this build's already.
void migrate(WorldFile& file);

}  // namespace cindertide
