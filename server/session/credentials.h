// Checks the password or token in a client's Hello, and limits how often an address may guess.
#pragma once

#include <optional>
#include <string>

#include "server/config/login_settings.h"
#include "server/session/allowances.h"
#include "server/session/link.h"

namespace cindertide {

// Whatever refuses a client also ends its link, with the reason.
class Credentials {
 public:
  // An address may guess wrongly this often at once, and then once in each interval.
  static constexpr int kFreeFailures = 5;
  static constexpr std::chrono::seconds kFailureInterval{10};

  Credentials(LoginSettings settings, bool allow_plaintext)
      : settings_(std::move(settings)), allow_plaintext_(allow_plaintext) {}

  // For later logins. Nobody who has joined is checked again.
  void replace(LoginSettings settings) { settings_ = std::move(settings); }

  // Asked at each tick before check(). True while the answer has to wait, or if the link is ended.
  bool must_wait(const message::Hello& hello, Link& link, Moment now);
  // Who the token says that the client is. A guest's identity is empty.
  std::optional<Bearer> check(const message::Hello& hello, Link& link, Moment now);
  // Whether a credential, or a key that stands for one, may come by this link.
  bool trusts(Link& link) const;

  // Whether check() takes as long as several joins, because it checks a public-key signature.
  bool is_slow() const { return !settings_.tokens.public_key.empty(); }
  // Such as "a password". Empty if nothing is asked for.
  std::string wanted() const;

 private:
  std::optional<Bearer> check_token(const message::Hello& hello, Link& link, Moment now);

  LoginSettings settings_;
  bool allow_plaintext_;
  Allowances failures_{(kFreeFailures - 1) * kFailureInterval};
};

}  // namespace cindertide
