// The exit statuses that are neither success nor failure.
#pragma once

namespace cindertide {

// The command line or the config is wrong, and nothing was run.
inline constexpr int kUsageStatus = 2;
// As a shell gives it, the number of the signal that ended a run is added to this.
inline constexpr int kSignalStatus = 128;

}  // namespace cindertide
