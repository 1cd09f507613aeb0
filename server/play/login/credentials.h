// Checks the password or token in a client's Hello, and limits how often an address may try.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "server/config/login_settings.h"
#include "server/io/net/allowances.h"
#include "server/play/login/connection.h"

namespace cindertide {

// Whatever refuses a client also ends its connection, with the reason.
class Credentials {
 public:
  // An address may guess the password wrongly this often at once, and then once in each interval.
  static constexpr int kFreeFailures = 5;
  static constexpr std::chrono::seconds kFailureInterval{10};
  // No token can be guessed, but checking one takes time. So past this many with a wrong signature,
  // an address's tokens wait their turn: one in each interval.
  static constexpr int kFreeForgeries = 20;
  static constexpr std::chrono::milliseconds kForgeryInterval{100};
  // The longest that a token waits for the issuer's keys.
  static constexpr std::chrono::seconds kKeyPatience{12};

  Credentials(LoginSettings settings, bool allow_plaintext)
      : settings_(std::move(settings)), allow_plaintext_(allow_plaintext) {}

  // For later logins. Nobody who has joined is checked again.
  void replace(LoginSettings settings) { settings_ = std::move(settings); }

  // Asked at each tick before check(). True while the answer has to wait, or if the connection is
  // ended.
  bool must_wait(const message::Hello& hello, Connection& connection, Moment now);
  // Who the token says that the client is. A guest's identity is empty.
  std::optional<Bearer> check(const message::Hello& hello, Connection& connection, Moment now);
  // Whether a credential, or a key that stands for one, may come by this connection.
  bool trusts(Connection& connection) const;

  // Whether check() takes as long as several joins, because it checks a public-key signature.
  bool is_slow() const { return settings_.tokens.public_keys != nullptr; }
  // Such as "a password". Empty if nothing is asked for.
  std::string wanted() const;

 private:
  struct KeyWait {
    std::string key_id;
    // Of the fetch that it waits for, or 0.
    std::uint64_t fetch = 0;
    Allowances::Clock::time_point until;
  };

  bool waits_for_key(std::string_view token, ConnectionId connection, Moment now);
  std::optional<Bearer> check_password(std::string_view password, Connection& connection,
                                       Moment now);
  std::optional<Bearer> check_token(std::string_view token, Connection& connection, Moment now);

  LoginSettings settings_;
  bool allow_plaintext_;
  Allowances failures_{(kFreeFailures - 1) * kFailureInterval};
  Allowances forgeries_{(kFreeForgeries - 1) * kForgeryInterval};
  // Connections are numbered as they open, so the oldest are first.
  std::map<ConnectionId, KeyWait> key_waits_;
};

}  // namespace cindertide
