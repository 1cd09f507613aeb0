// Bringing a saved world back for a server, which must lose nothing that was saved.
#pragma once

#include <memory>

#include "server/world/store/playback.h"

namespace cindertide {

struct Recovery {
  std::unique_ptr<DamageLog> damage;
  // At the journal's end.
  std::unique_ptr<Playback> playback;
  // It went back to an earlier checkpoint to get round damage, so the later ones must be replaced.
  bool rebuilt = false;
};

// A corrupt chunk or record is rebuilt from the history if that reaches back far enough. Throws if
// anything would be lost, unless it has been set aside.
Recovery recover(const std::shared_ptr<WorldFile>& file, ThreadPool& pool, bool simd,
                 const StoreHooks& hooks);

}  // namespace cindertide
