#include "server/session/credentials.h"

#include "server/config/reader/text.h"
#include "server/login/key_ring.h"
#include "server/login/secrets.h"

namespace cindertide {
namespace {

std::nullopt_t refuse_login(Link& link, std::string text) {
  link.end(GoodbyeReason::kBadLogin, std::move(text));
  return std::nullopt;
}

std::string_view credential_in(const message::Hello& hello) {
  return trimmed(without_bom(hello.credential));
}

}  // namespace

bool Credentials::must_wait(const message::Hello& hello, Link& link, Moment now) {
  if (!trusts(link)) return true;
  if (!is_slow()) return false;
  return forgeries_.is_spent(link.peer(), now.time) ||
         (settings_.key_set_url && waits_for_key(credential_in(hello), link.id(), now));
}

// A key that is not known may be new, so the token waits for a fetch that begins after it came.
bool Credentials::waits_for_key(std::string_view token, ConnectionId connection, Moment now) {
  KeyRing& ring = *settings_.tokens.public_keys;
  const auto [place, is_new] =
      key_waits_.try_emplace(connection, KeyWait{.until = now.time + kKeyPatience});
  KeyWait& wait = place->second;
  if (is_new) {
    const std::optional<std::string> id = key_id_of(settings_.tokens, token);
    if (!id) wait.until = now.time;
    wait.key_id = id.value_or("");
  }
  bool waits = now.time < wait.until && ring.find(wait.key_id).empty();
  if (waits && wait.fetch == 0) wait.fetch = ring.request_fetch();
  waits = waits && !ring.has_fetched(wait.fetch);
  // What is left long after its time belonged to a client that has gone.
  while (!key_waits_.empty() && key_waits_.begin()->second.until + kKeyPatience < now.time) {
    key_waits_.erase(key_waits_.begin());
  }
  return waits;
}

std::optional<Bearer> Credentials::check(const message::Hello& hello, Link& link, Moment now) {
  if (!settings_.needs_credential()) return Bearer{};
  if (!trusts(link)) return std::nullopt;
  key_waits_.erase(link.id());
  const std::string_view credential = credential_in(hello);
  if (credential.empty()) return refuse_login(link, "this server needs " + wanted());
  // A token is never compared with the password, so it is no guess at that.
  const bool is_token =
      settings_.tokens.enabled() && (settings_.password.empty() || has_token_form(credential));
  return is_token ? check_token(credential, link, now) : check_password(credential, link, now);
}

std::optional<Bearer> Credentials::check_password(std::string_view password, Link& link,
                                                  Moment now) {
  if (failures_.is_spent(link.peer(), now.time)) {
    link.end(GoodbyeReason::kTooManyFailures, "this address has failed to log in too often: wait " +
                                                  std::to_string(kFailureInterval.count()) + " s");
    return std::nullopt;
  }
  if (same_secret(password, settings_.password)) return Bearer{};
  failures_.charge(link.peer(), now.time, kFailureInterval);
  return refuse_login(link, settings_.tokens.enabled()
                                ? "that is not the password, and that is not a JSON Web Token"
                                : "the password is wrong");
}

std::optional<Bearer> Credentials::check_token(std::string_view token, Link& link, Moment now) {
  if (const Status genuine = check_signature(settings_.tokens, token); !genuine) {
    if (is_slow()) forgeries_.charge(link.peer(), now.time, kForgeryInterval);
    return refuse_login(link, genuine.error().message);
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
