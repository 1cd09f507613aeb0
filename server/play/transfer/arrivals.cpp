#include "server/play/transfer/arrivals.h"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>
#include <utility>

#include "server/base/auth/secrets.h"
#include "server/base/text.h"

namespace cindertide {
namespace {

// The ids of accepted trips, and the same ids in order of acceptance, for eviction.
constexpr const char* kTakenTable = "transfer.taken";
constexpr const char* kTakenOrderTable = "transfer.taken_order";
constexpr std::size_t kRememberedTrips = 100'000;
// A source repeats an offer many times a second, and withdraws it by stopping.
constexpr std::uint64_t kOfferLapseTicks = ticks_in(4);

void remember(Game& game, const std::string& id) {
  const Records::Table& order = game.records().table(kTakenOrderTable);
  const std::uint64_t number = order.empty() ? 0 : key_number(order.rbegin()->first) + 1;
  if (order.size() >= kRememberedTrips) {
    const auto [place, oldest] = *order.begin();
    erase_record(game, kTakenTable, oldest);
    erase_record(game, kTakenOrderTable, place);
  }
  std::ignore = game.change_record({kTakenTable, id, ""}, WhenFull::kKeep);
  std::ignore = game.change_record({kTakenOrderTable, number_key(number), id}, WhenFull::kKeep);
}

bool is_on(const MapSpec& map, Vec3 at) {
  return at.x >= 0 && at.x < map.size && at.y >= 0 && at.y < map.size && at.z >= 0 &&
         at.z <= map.height;
}

}  // namespace

Arrivals::Arrivals(TransferContext& context) : context_(context), epoch_(new_key()) {}

void Arrivals::receive(TransferRequest request, Answer answer) {
  requests_.emplace_back(std::move(request), std::move(answer));
}

void Arrivals::tick(Seating& seating) {
  for (const auto& [request, send] : std::exchange(requests_, {})) answer(request, send, seating);
  std::erase_if(offers_, [&](const auto& each) {
    return context_.now() - each.second.renewed > kOfferLapseTicks;
  });
}

void Arrivals::answer(const TransferRequest& request, const Answer& send, Seating& seating) {
  const TransferSettings& settings = context_.settings;
  if (request.to != settings.name) return send(Error{"transfer.name here is " + settings.name});
  TransferReply reply{epoch_, request.nonce};
  if (request.epoch != epoch_) return send(seal_reply(settings.secret, reply));
  bool promises = false;
  for (const Trip& trip : request.trips) {
    Verdict& verdict = reply.verdicts[trip.id];
    if (!trip.committed) {
      verdict = consider(trip, seating);
    } else if (const Status taken = take(trip, request.from, seating)) {
      verdict.kind = Verdict::Kind::kTaken;
      promises = true;
    } else {
      verdict = {Verdict::Kind::kRefused, taken.error().message};
    }
  }
  std::string sealed = seal_reply(settings.secret, reply);
  if (!promises) return send(std::move(sealed));
  context_.game.when_durable([send, sealed = std::move(sealed)](const Status& saved) {
    send(saved ? Result<std::string>(sealed) : saved.error());
  });
}

Verdict Arrivals::consider(const Trip& trip, const Seating& seating) {
  auto offer = offers_.find(trip.id);
  if (offer == offers_.end()) {
    if (auto reason = objection(trip, seating))
      return {Verdict::Kind::kRefused, *std::move(reason)};
    // A source makes one offer at a time for a player, so any earlier offer is obsolete.
    std::erase_if(offers_, [&](const auto& each) {
      return each.second.trip.identity == trip.identity && !each.second.saved;
    });
    offer = offers_.emplace(trip.id, Offer{trip}).first;
  }
  offer->second.renewed = context_.now();
  const std::optional<Tick> waited = offer->second.last_waited;
  return {waited && context_.now() - *waited <= 1 ? Verdict::Kind::kPresent
                                                  : Verdict::Kind::kExpected};
}

std::optional<std::string> Arrivals::objection(const Trip& trip, const Seating& seating) const {
  const Game& game = context_.game;
  if (game.records().find(kTakenTable, trip.id)) return "it has had this transfer already";
  if (!trip.destination) return std::nullopt;
  if (seating.is_seated(trip.identity)) return "it has a player of that identity already";
  if (game.records().find(kOutboxTable, trip.identity))
    return "it is still handing that player over";
  if (seating.free_seats() <= seats_held(trip.identity)) return "it is full (net.max_players)";
  const MapSpec* map = find_destination(game.world(), *trip.destination);
  if (map == nullptr) {
    return "it has no map " + in_quotes(trip.destination->map) +
           suggestion(trip.destination->map, names_of(game.world().maps()));
  }
  if (const auto& at = trip.destination->position; at && !is_on(*map, *at))
    return "that point is off its map " + map->name;
  return std::nullopt;
}

// Accepts a committed trip. It needs no offer or free seat, and fails only if it cannot be saved.
Status Arrivals::take(const Trip& trip, const std::string& source, Seating& seating) {
  Game& game = context_.game;
  if (game.records().find(kTakenTable, trip.id)) return Ok{};
  if (trip.destination) {
    seating.unseat(trip.identity);
    if (Status kept = unpack(game, trip); !kept) return kept;
    ++context_.received;
    context_.log(LogLevel::kInfo, fmt::format("player {} ({}) arrived from {}",
                                              in_quotes(trip.name), trip.identity, source));
  }
  remember(game, trip.id);
  if (const auto offer = offers_.find(trip.id); offer != offers_.end()) {
    offer->second.renewed = context_.now();
    offer->second.saved = game.request_durable();
  }
  return Ok{};
}

Result<const Trip*> Arrivals::show(const std::string& ticket, std::uint64_t connection) {
  const auto id = read_ticket(context_.settings.secret, context_.settings.name, ticket);
  if (!id) return Error{"the ticket was not made for this server"};
  const auto offer = offers_.find(*id);
  if (offer == offers_.end() || offer->second.connection.value_or(connection) != connection) {
    return Error{"the ticket has been used, or has expired"};
  }
  offer->second.connection = connection;
  return &offer->second.trip;
}

bool Arrivals::wait(const Trip& trip) {
  const auto offer = offers_.find(trip.id);
  offer->second.last_waited = context_.now();
  const std::optional<SaveMark> saved = offer->second.saved;
  if (!saved || !context_.game.is_durable(*saved)) return false;
  offers_.erase(offer);
  return true;
}

std::size_t Arrivals::seats_held(const std::string& except) const {
  return std::ranges::count_if(offers_, [&](const auto& each) {
    return each.second.trip.destination && each.second.trip.identity != except;
  });
}

}  // namespace cindertide
