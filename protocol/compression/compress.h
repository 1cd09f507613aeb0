// zstd, for the bytes of one chunk.
#pragma once

#include "protocol/wire/message.h"

namespace cindertide {

// One zstd frame. Any thread may call it.
Bytes compress(ByteView bytes);

// Fails if `packed` is not zstd, or holds more than `max_bytes`. It allocates no more than that.
Result<Bytes> decompress(ByteView packed, std::size_t max_bytes);

}  // namespace cindertide
