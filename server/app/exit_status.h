// The exit statuses that are neither success nor failure.
#pragma once

namespace cindertide {

// The command line or the config is wrong, and nothing was run.
inline constexpr int kUsageStatus = 2;
// A run ended by a signal exits with this plus the signal's number, as in a shell.
inline constexpr int kSignalStatus = 128;

}  // namespace cindertide
