// The `exec` subcommand: commands from a file or standard input, with no network and no clock.
#pragma once

#include <filesystem>
#include <optional>

namespace cindertide {

struct Settings;

// Replies on standard output, and returns the exit status: 1 if anything failed. With a data
// folder, SIGINT, SIGTERM and SIGHUP stop it after it has saved.
int run_exec(const Settings& settings, const std::optional<std::filesystem::path>& file);

}  // namespace cindertide
