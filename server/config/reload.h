// Reads the secrets, keys and certificate of a running server's settings again.
#pragma once

#include <string>
#include <vector>

#include "server/config/settings.h"

namespace cindertide {

// Changes login.password, the jwt keys, tls.certificate, tls.key, admin.token, rcon.password and
// transfer.secret, and switches none of them on or off. Whatever fails keeps its value, and gives
// one line for the log; so does any other setting that has changed.
std::vector<std::string> reload_keys(Settings& settings, const SettingsSources& sources);

}  // namespace cindertide
