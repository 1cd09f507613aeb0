#include "server/config/reload.h"

#include <algorithm>
#include <array>
#include <map>

#include "server/base/text.h"
#include "server/config/layers.h"

namespace cindertide {
namespace {

// Prefixes of the reloadable keys. Each is reloaded separately, so one error blocks no other.
constexpr std::array<std::string_view, 7> kReloadedParts{
    "login.password", "jwt.",          "tls.certificate", "tls.key",
    "admin.token",    "rcon.password", "transfer.secret"};

// A pipe gives its text once, and opening it again might wait for ever.
bool is_read_once(const std::filesystem::path& file) {
  std::error_code ignored;
  return std::filesystem::is_other(file, ignored);
}

Error needs_restart() { return {"only a restart can switch it on or off"}; }

// The default settings plus the user's entries, reading only the keys that start with `part`.
Result<Settings> read_settings_part(const ConfigDocument& user, std::string_view part) {
  Settings fresh;
  std::vector<Field> fields;
  add_listener_fields(fields, fresh.listeners);
  add_login_fields(fields, fresh.login);
  add_fleet_fields(fields, fresh.fleet);
  ConfigDocument chosen = shipped_config("defaults.toml");
  chosen.entries.insert(chosen.entries.end(), user.entries.begin(), user.entries.end());
  std::erase_if(chosen.entries, [&](const auto& entry) { return !entry.key.starts_with(part); });
  if (std::ranges::any_of(files_named(fields, chosen.entries), is_read_once)) {
    return Error{"its file is a pipe, which cannot be read again"};
  }
  if (const Status read = assign_fields(fields, chosen.entries); !read) return read.error();
  return fresh;
}

// `secret_of` takes a Settings and returns a reference to the secret in it.
template <typename SecretOf>
Status reload_secret(Settings& settings, const ConfigDocument& user, std::string_view key,
                     SecretOf secret_of) {
  Result<Settings> fresh = read_settings_part(user, key);
  if (!fresh) return fresh.error();
  if (secret_of(*fresh).empty() != secret_of(settings).empty()) return needs_restart();
  secret_of(settings) = secret_of(*fresh);
  return Ok{};
}

Status reload_tokens(Settings& settings, const ConfigDocument& user) {
  Result<Settings> fresh = read_settings_part(user, "jwt.");
  if (!fresh) return fresh.error();
  LoginSettings& now = settings.login;
  LoginSettings& next = fresh->login;
  if (Status resolved = resolve_login(next, user, settings.listeners.tls); !resolved)
    return resolved;
  if (next.tokens.enabled() != now.tokens.enabled()) return needs_restart();
  if (next.key_set_url != now.key_set_url ||
      (now.key_set_url && next.tokens.algorithm != now.tokens.algorithm)) {
    return Error{"only a restart can change the URL of a key set, or its jwt.algorithm"};
  }
  if (now.key_set_url) next.tokens.public_keys = now.tokens.public_keys;
  now.tokens = std::move(next.tokens);
  now.public_key_text = std::move(next.public_key_text);
  return Ok{};
}

Status reload_tls_paths(Settings& settings, const ConfigDocument& user) {
  const Result<Settings> fresh = read_settings_part(user, "tls.");
  if (!fresh) return fresh.error();
  TlsSettings& now = settings.listeners.tls;
  const TlsSettings& next = fresh->listeners.tls;
  if (next.certificate.empty() != now.certificate.empty() || next.key.empty() != now.key.empty())
    return needs_restart();
  now.certificate = next.certificate;
  now.key = next.key;
  return Ok{};
}

// The values that only a restart can change, by key or by [[list]] name.
auto restart_values(const ConfigDocument& document) {
  std::map<std::string, std::vector<decltype(ConfigEntry::value)>> values;
  for (const ConfigEntry& entry : document.entries) {
    const auto holds = [&](std::string_view part) { return entry.key.starts_with(part); };
    if (std::ranges::none_of(kReloadedParts, holds)) values[entry.key] = {entry.value};
  }
  for (const ConfigTable& table : document.tables) {
    for (const ConfigEntry& entry : table.entries)
      values["[[" + table.list + "]]"].push_back(entry.value);
  }
  return values;
}

void note_other_changes(const ConfigDocument& old, const ConfigDocument& fresh,
                        std::vector<std::string>& problems) {
  auto before = restart_values(old);
  auto after = restart_values(fresh);
  for (const auto& [key, value] : before) after.try_emplace(key);
  for (const auto& [key, value] : after) {
    if (before[key] != value) problems.push_back(printable(key) + " changes only at a restart");
  }
}

}  // namespace

std::vector<std::string> reload_keys(Settings& settings, const SettingsSources& sources) {
  std::vector<std::string> problems;
  if (!is_read_once(config_file_of(sources))) {
    if (const Result<UserConfig> fresh = read_user_config(sources)) {
      note_other_changes(*settings.given, *fresh, problems);
      settings.given = std::make_shared<const ConfigDocument>(*fresh);
    } else {
      problems.push_back("the config file is not reloaded: " + fresh.error().message);
    }
  }
  const ConfigDocument& user = *settings.given;
  const auto note = [&](const std::string& name, const Status& reloaded) {
    if (!reloaded) problems.push_back(name + " keeps its old value: " + reloaded.error().message);
  };
  const auto secret = [&](const std::string& key, auto secret_of) {
    note(key, reload_secret(settings, user, key, secret_of));
  };
  secret("login.password", [](Settings& all) -> auto& { return all.login.password; });
  secret("admin.token", [](Settings& all) -> auto& { return all.listeners.admin.token; });
  secret("rcon.password", [](Settings& all) -> auto& { return all.listeners.rcon.password; });
  secret("transfer.secret", [](Settings& all) -> auto& { return all.fleet.transfer.secret; });
  note("the key for tokens", reload_tokens(settings, user));
  note("tls.certificate", reload_tls_paths(settings, user));
  return problems;
}

}  // namespace cindertide
