// Every secret KEY may be given as KEY_file instead. No message ever shows a secret.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "server/config/reader/fields.h"

namespace cindertide {

inline constexpr std::string_view kSecretFileSuffix = "_file";

// What `cindertide config` prints for a login's secret. It loads only if a higher layer gives one.
inline constexpr bool kWithheldSecret = true;

// The secret field whose file this key names, or null.
const Field* secret_behind(std::span<const Field> fields, std::string_view key);
// The entry for that field, with the file's text as its value.
Result<ConfigEntry> read_secret_file(const ConfigEntry& entry);

// For the entries of one source, such as a file. Drops the empty form of a secret that has both,
// and fails if neither is empty.
Status choose_secret_forms(std::span<const Field> fields, std::vector<ConfigEntry>& entries);

}  // namespace cindertide
