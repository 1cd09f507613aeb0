// Who a client is, and whether they may come in.
#pragma once

#include <optional>
#include <string>

#include "server/config/settings.h"
#include "server/session/credentials.h"
#include "server/session/link.h"

namespace cindertide {

class Game;

struct Visitor {
  // Empty for the server to choose.
  std::string name;
  std::string identity;
  // Empty for one who has a token.
  std::string guest_key;
};

// Whatever refuses a client also ends its link, with the reason.
class Gate {
 public:
  Gate(const Game& game, const Settings& settings)
      : game_(game),
        allow_list_(settings.login.allow_list),
        credentials_(settings.login, settings.listeners.allow_plaintext) {}

  Credentials& credentials() { return credentials_; }
  const Credentials& credentials() const { return credentials_; }

  std::optional<Visitor> identify(const message::Hello& hello, Link& link, Moment now);
  // By the bans and the allow list.
  bool admits(const std::string& identity, Link& link) const;

  // For the log.
  std::string policy() const;

 private:
  const Game& game_;
  bool allow_list_;
  Credentials credentials_;
};

}  // namespace cindertide
