#include "server/app/bots_login.h"

#include <fmt/core.h>

#include <sstream>
#include <utility>

#include "server/base/text.h"

namespace cindertide {
namespace {

constexpr std::size_t kMaxTokenFileBytes = std::size_t{128} << 20U;
constexpr std::chrono::minutes kTokenLifetime{5};

}  // namespace

Status BotLogins::read_tokens(const std::string& file, int bots) {
  const Result<std::string> text = read_text_file(file, kMaxTokenFileBytes);
  if (!text) return Error{"--tokens: " + text.error().message};
  std::istringstream words{std::string(without_bom(*text))};
  for (std::string token; words >> token;) tokens_.push_back(token);
  if (std::cmp_greater_equal(tokens_.size(), bots)) return Ok{};
  return Error{
      fmt::format("--tokens: the file has {} tokens, and each of the {} bots needs its own",
                  tokens_.size(), bots)};
}

Result<ClientOptions> BotLogins::options_for(int index) const {
  const LoginSettings& login = settings_.login;
  ClientOptions options{.name = fmt::format("bot-{}", index + 1),
                        .credential = login.password,
                        .allow_plaintext = settings_.listeners.allow_plaintext};
  const bool can_mint = !login.tokens.secret.empty() || !login.tokens.private_key.empty();
  if (!tokens_.empty()) {
    options.credential = tokens_.at(index);
  } else if (can_mint) {
    const auto token = mint_token(login.tokens, {options.name}, wall_time(), kTokenLifetime);
    if (!token) return token.error();
    options.credential = *token;
  }
  return options;
}

}  // namespace cindertide
