#include "server/world/game/recent_players.h"

#include <ranges>

#include "server/world/game/rights.h"
#include "server/world/store/codec.h"

namespace cindertide {
namespace {

// From an identity to its Visit, and from a Visit's number to its identity.
constexpr const char* kVisitsTable = "recent_players";
constexpr const char* kVisitOrderTable = "recent_player_order";

struct Visit {
  // A sequence number, for evicting the oldest visit first.
  std::uint64_t number = 0;
  std::string name;
  std::string wanted_name;
  std::string address;
};

std::optional<Visit> last_visit(const Game& game, std::string_view identity) {
  const std::optional<std::string_view> saved = game.records().find(kVisitsTable, identity);
  if (!saved) return std::nullopt;
  const Result<Visit> visit = attempt([&] { return from_bytes<Visit>(*saved); });
  return visit ? std::optional(*visit) : std::nullopt;
}

}  // namespace

void remember_player(Game& game, const Person& player) {
  const auto change = [&](const RecordChange& record) {
    std::ignore = game.change_record(record, WhenFull::kKeep);
  };
  if (const std::optional<Visit> last = last_visit(game, player.identity))
    change({kVisitOrderTable, number_key(last->number)});
  const Records::Table& order = game.records().table(kVisitOrderTable);
  const std::uint64_t number = order.empty() ? 0 : key_number(order.rbegin()->first) + 1;
  if (order.size() >= kMaxRecentPlayers) {
    const auto [key, oldest] = *order.begin();
    if (!is_operator(game, oldest)) change({kVisitsTable, oldest});
    change({kVisitOrderTable, key});
  }
  change({kVisitOrderTable, number_key(number), player.identity});
  change({kVisitsTable, player.identity,
          to_bytes(Visit{number, player.name, player.wanted_name, player.address})});
}

std::optional<Person> find_recent_player(const Game& game, std::string_view identity) {
  const std::optional<Visit> visit = last_visit(game, identity);
  if (!visit) return std::nullopt;
  return Person{std::string(identity), visit->name, visit->wanted_name, visit->address};
}

std::vector<Person> recent_players(const Game& game) {
  std::vector<Person> players;
  for (const auto& [key, identity] : std::views::reverse(game.records().table(kVisitOrderTable))) {
    if (std::optional<Person> player = find_recent_player(game, identity))
      players.push_back(*std::move(player));
  }
  return players;
}

}  // namespace cindertide
