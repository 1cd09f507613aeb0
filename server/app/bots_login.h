// What each bot logs in with: a token from a file, else one that it mints, else the password.
#pragma once

#include <string>
#include <vector>

#include "protocol/clients/core/client_session.h"
#include "server/config/settings.h"

namespace cindertide {

class BotLogins {
 public:
  explicit BotLogins(const Settings& settings) : settings_(settings) {}

  Status read_tokens(const std::string& file, int bots);
  // The name and credential of bot number `index`, counted from 0.
  Result<ClientOptions> options_for(int index) const;

 private:
  const Settings& settings_;
  std::vector<std::string> tokens_;
};

}  // namespace cindertide
