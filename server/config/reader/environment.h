// Settings from environment variables: CINDERTIDE_NET__PORT is net.port.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "server/config/reader/document.h"

namespace cindertide {

// The environment's equivalents of --config and --data.
inline constexpr std::string_view kConfigVariable = "CINDERTIDE_CONFIG";
inline constexpr std::string_view kDataVariable = "CINDERTIDE_DATA";

struct EnvironmentConfig {
  std::vector<ConfigEntry> entries;
  // Warnings about variables that look like mistakes, but may belong to another program.
  std::vector<std::string> warnings;
};

// Each variable is "NAME=value". A name that has a double underscore, or looks like that of a
// secret or a login's setting, must be one of `keys`, unless Kubernetes or Docker made it.
Result<EnvironmentConfig> read_environment(std::span<const std::string> variables,
                                           std::span<const std::string> keys);

bool has_variable(std::span<const std::string> variables, std::string_view name);
// Empty if it is not set.
std::string find_variable(std::span<const std::string> variables, std::string_view name);

}  // namespace cindertide
