// The `serve` subcommand: the daemon.
#pragma once

namespace cindertide {

struct Settings;
struct SettingsSources;

// Serves until SIGINT or SIGTERM, and returns the exit status. SIGHUP reads `sources` again.
int run_serve(const Settings& settings, const SettingsSources& sources);

}  // namespace cindertide
