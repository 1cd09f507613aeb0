// Every secret KEY may be given as KEY_file instead. No message ever shows a secret.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "server/config/reader/fields.h"

namespace cindertide {

inline constexpr std::string_view kSecretFileSuffix = "_file";

// `cindertide config` prints this for a login secret. Loading it fails unless it is overridden.
inline constexpr bool kWithheldSecret = true;

// For a key KEY_file, the secret field KEY. Otherwise null.
const Field* secret_behind(std::span<const Field> fields, std::string_view key);
// Reads the file that a KEY_file entry names, and returns an entry with its text as the value.
Result<ConfigEntry> read_secret_file(const ConfigEntry& entry);

// Where one source, such as a file, gives both KEY and KEY_file, drops the empty one. Fails if
// neither is empty.
Status choose_secret_forms(std::span<const Field> fields, std::vector<ConfigEntry>& entries);

}  // namespace cindertide
