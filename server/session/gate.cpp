#include "server/session/gate.h"

#include "server/config/reader/text.h"
#include "server/game/rights.h"
#include "server/login/secrets.h"

namespace cindertide {
namespace {

std::optional<Visitor> refuse(Link& link, std::string text) {
  link.end(GoodbyeReason::kBadLogin, std::move(text));
  return std::nullopt;
}

std::optional<Visitor> identify_guest(const message::Hello& hello, Link& link) {
  const std::string key =
      hello.guest_key.empty() ? new_key() : lower_case(trimmed(hello.guest_key));
  if (!is_key(key)) return refuse(link, "a guest key is 64 hex digits, as Welcome gave it");
  return Visitor{hello.name, guest_identity(key), key};
}

// Another service chose the name, under its own rules, so it is cut to fit and not refused.
std::string as_name(std::string_view text) {
  std::string name;
  for (text = trimmed(text); !text.empty();) {
    const std::string_view letter = text.substr(0, std::max<std::size_t>(1, utf8_length(text)));
    if (name.size() + letter.size() > kMaxNameBytes) break;
    if (printable(letter) == letter) name += letter;
    text.remove_prefix(letter.size());
  }
  return name;
}

}  // namespace

std::optional<Visitor> Gate::identify(const message::Hello& hello, Link& link, Moment now) {
  const std::optional<Bearer> bearer = credentials_.check(hello, link, now);
  if (!bearer) return std::nullopt;
  if (bearer->identity.empty()) return identify_guest(hello, link);
  std::string name = as_name(bearer->name);
  if (name.empty()) name = hello.name.empty() ? as_name(bearer->identity) : hello.name;
  return Visitor{std::move(name), bearer->identity};
}

bool Gate::admits(const std::string& identity, Link& link) const {
  bool allowed = !allow_list_ || is_operator(game_, identity);
  for (const Party& party : {Party{identity}, Party{address_label(link.peer().address), true}}) {
    if (const auto reason = find_listed(game_, RightsList::kBans, party)) {
      link.end(GoodbyeReason::kBanned, std::string(*reason));
      return false;
    }
    allowed = allowed || find_listed(game_, RightsList::kAllowed, party);
  }
  if (!allowed) link.end(GoodbyeReason::kNotAllowed, identity + " is not on the allow list");
  return allowed;
}

std::string Gate::policy() const {
  const std::string who = allow_list_ ? "anyone on the allow list" : "anyone";
  const std::string wanted = credentials_.wanted();
  return who + " may join" + (wanted.empty() ? "" : " with " + wanted);
}

}  // namespace cindertide
