#include "server/session/credentials.h"

#include "server/config/reader/text.h"
#include "server/login/secrets.h"

namespace cindertide {
namespace {

std::nullopt_t refuse_login(Link& link, std::string text) {
  link.end(GoodbyeReason::kBadLogin, std::move(text));
  return std::nullopt;
}

}  // namespace

bool Credentials::must_wait(const message::Hello& /*hello*/, Link& link, Moment /*now*/) {
  return !trusts(link);
}

std::optional<Bearer> Credentials::check(const message::Hello& hello, Link& link, Moment now) {
  if (!settings_.needs_credential()) return Bearer{};
  if (!trusts(link)) return std::nullopt;
  if (trimmed(hello.credential).empty()) return refuse_login(link, "this server needs " + wanted());
  if (failures_.is_spent(link.peer(), now.time)) {
    link.end(GoodbyeReason::kTooManyFailures, "this address has failed to log in too often: wait " +
                                                  std::to_string(kFailureInterval.count()) + " s");
    return std::nullopt;
  }
  if (!settings_.password.empty() &&
      same_secret(trimmed(without_bom(hello.credential)), settings_.password)) {
    return Bearer{};
  }
  if (settings_.tokens.enabled()) return check_token(hello, link, now);
  failures_.charge(link.peer(), now.time, kFailureInterval);
  return refuse_login(link, "the password is wrong");
}

std::optional<Bearer> Credentials::check_token(const message::Hello& hello, Link& link,
                                               Moment now) {
  const std::string_view token = trimmed(without_bom(hello.credential));
  if (const Status genuine = check_signature(settings_.tokens, token); !genuine) {
    failures_.charge(link.peer(), now.time, kFailureInterval);
    return refuse_login(link, (settings_.password.empty() ? "" : "that is not the password, and ") +
                                  genuine.error().message);
  }
  const Result<Bearer> bearer = read_claims(settings_.tokens, token, wall_time());
  if (!bearer) return refuse_login(link, bearer.error().message);
  return *bearer;
}

bool Credentials::trusts(Link& link) const {
  if (!settings_.needs_credential() || allow_plaintext_ || link.is_secure() ||
      link.peer().is_loopback()) {
    return true;
  }
  link.end(GoodbyeReason::kNeedsTls,
           "this server takes " + wanted() +
               " from another machine only by TLS (tls.certificate, net.allow_plaintext)");
  return false;
}

std::string Credentials::wanted() const {
  if (!settings_.tokens.enabled()) return settings_.password.empty() ? "" : "a password";
  return settings_.password.empty() ? "a token" : "a password or a token";
}

}  // namespace cindertide
