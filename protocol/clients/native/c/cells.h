// Reading a box of a replica's cells into a caller's array.
#pragma once

#include <cstdint>

#include "protocol/clients/core/replica.h"
#include "protocol/clients/native/c/cindertide.h"
#include "protocol/clients/native/c/sized.h"

namespace cindertide::c_api {

// Gives how many are held. The box may lie anywhere, but must fit `capacity`.
std::int32_t read_cells(const Replica& replica, MapId map, const Box& box,
                        const Destination<CindertideCell>& cells, std::int32_t capacity);

}  // namespace cindertide::c_api
