#include "server/play/transfer/departures.h"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "server/base/auth/secrets.h"
#include "server/base/text.h"
#include "server/world/game/game_script.h"
#include "server/world/game/roster.h"

namespace cindertide {
namespace {

constexpr std::size_t kIdDigits = 32;
// Under the 5 s that a resuming client waits for an answer.
constexpr std::uint64_t kOfferTicks = ticks_in(4);
constexpr std::uint64_t kRepeatTicks = 3;
constexpr std::uint64_t kRetryTicks = ticks_in(1) / 2;
constexpr std::uint64_t kResumeKeyTicks = ticks_in(300);
constexpr std::size_t kMaxUnsettled = 2048;

std::string describe(const Trip& trip) {
  return fmt::format("player {} ({})", in_quotes(trip.name), trip.identity);
}

}  // namespace

Departures::Departures(TransferContext& context) : context_(context) {
  const Records& records = context_.game.records();
  for (const auto& [identity, record] : records.table(kOutboxTable)) {
    const std::string name(records.find(kAwayTable, identity).value_or(""));
    const PeerSettings* peer = find_peer(name);
    if (std::optional<Trip> trip = decode_trip(record); trip && peer != nullptr) {
      departures_[identity] = {peer, *std::move(trip), Phase::kDelivering};
    } else {
      context_.log(LogLevel::kWarning, identity + " is on the way to " + in_quotes(name) +
                                           ", which is no [[peer]]; add it, or use recall");
    }
  }
}

const PeerSettings* Departures::find_peer(std::string_view name) const {
  const auto found =
      std::ranges::find(context_.settings.peers, lower_case(name), &PeerSettings::name);
  return found == context_.settings.peers.end() ? nullptr : &*found;
}

Departures::Departure& Departures::add(const PeerSettings& peer, Trip trip) {
  trip.id = new_key().substr(0, kIdDigits);
  Departure& departure = departures_[trip.identity];
  departure = {&peer, std::move(trip), Phase::kOffering, context_.now() + kOfferTicks};
  return departure;
}

Status Departures::start(EntityId player, const std::string& peer, Destination destination) {
  const PeerSettings* target = find_peer(peer);
  if (target == nullptr) {
    return Error{"there is no [[peer]] named " + in_quotes(peer) +
                 suggestion(peer, names_of(context_.settings.peers))};
  }
  const Roster::Entry* entry = context_.game.roster().find(player);
  if (entry == nullptr || !entry->viewer) return Error{"the player is not connected"};
  if (const auto found = departures_.find(entry->identity);
      found != departures_.end() && found->second.trip.destination) {
    return Error{"the player is being transferred already"};
  }
  if (departures_.size() >= kMaxUnsettled) {
    return Error{fmt::format("over the limit of {} transfers at once", kMaxUnsettled)};
  }
  if (destination.map.size() > kMaxNameBytes) return Error{"no map has so long a name"};
  add(*target,
      {.identity = entry->identity, .name = entry->name, .destination = std::move(destination)})
      .player = player;
  return Ok{};
}

Result<bool> Departures::recall(const std::string& identity) {
  Game& game = context_.game;
  if (!game.records().find(kAwayTable, identity))
    return Error{in_quotes(identity) + " has not gone to another server"};
  if (const auto found = departures_.find(identity); found != departures_.end() &&
                                                     found->second.phase == Phase::kTicketed &&
                                                     found->second.trip.destination) {
    return Error{"the player is leaving at this moment"};
  }
  const auto record = game.records().find(kOutboxTable, identity);
  std::optional<Trip> trip = record ? decode_trip(*record) : std::nullopt;
  if (trip) {
    trip->destination = Destination{};
    if (const Status kept = unpack(game, *trip); !kept) return kept.error();
  }
  erase_record(game, kOutboxTable, identity);
  erase_record(game, kAwayTable, identity);
  departures_.erase(identity);
  return trip.has_value();
}

void Departures::tick(Seating& seating) {
  // Checked before replies are read, so that no reply commits a player who has come back.
  for (auto next = departures_.begin(); next != departures_.end();) {
    next = check(next->second) ? std::next(next) : departures_.erase(next);
  }
  for (auto& [peer, line] : lines_) {
    if (const auto reply = std::exchange(line.reply, std::nullopt))
      read_reply(peer, line, *reply, seating);
  }
  if (raw(context_.now()) % ticks_in(60) == 0) {
    std::erase_if(gone_, [&](const auto& each) { return each.second.second < context_.now(); });
  }
  for (const auto& [player, cause] : std::exchange(failures_, {})) {
    GameScript* script = context_.game.script();
    if (script != nullptr && context_.game.roster().find(player) != nullptr)
      script->transfer_failed(player, cause);
  }
}

bool Departures::check(Departure& departure) {
  if (departure.phase == Phase::kSaving && context_.game.is_durable(departure.saved))
    departure.phase = Phase::kDelivering;
  const bool late = context_.now() > departure.deadline;
  // A trip that only redirects a client may simply expire, since the client can ask again.
  if (!departure.trip.destination) return !late;
  if (departure.trip.committed) return true;
  const Roster::Entry* entry = context_.game.roster().find(departure.player);
  if (entry == nullptr) return fail(departure, "the player left");
  if (departure.phase == Phase::kOffering) return !late || fail(departure, "it did not answer");
  if (entry->viewer) return fail(departure, "the client could not get in, and came back");
  return !late || fail(departure, "the ticket expired (transfer.ticket_seconds)");
}

std::vector<std::pair<const PeerSettings*, std::string>> Departures::take_requests() {
  std::vector<std::pair<const PeerSettings*, std::string>> requests;
  if (departures_.empty()) return requests;
  for (const PeerSettings& peer : context_.settings.peers) {
    Line& line = lines_[peer.name];
    if (!line.nonce.empty() || context_.now() < line.next_request) continue;
    line.next_request = context_.now() + kRepeatTicks;
    if (const std::optional<TransferRequest> request = compose(peer, line)) {
      line.nonce = request->nonce;
      requests.emplace_back(&peer, seal_request(context_.settings.secret, *request));
    }
  }
  return requests;
}

// Builds a peer's next request. Trips that do not fit go first in the one after.
std::optional<TransferRequest> Departures::compose(const PeerSettings& peer, Line& line) const {
  constexpr std::size_t kHeadBytes = 1024;
  TransferRequest request{context_.settings.name, peer.name, line.epoch};
  std::size_t bytes = kHeadBytes;
  auto next = departures_.upper_bound(line.cursor);
  for (std::size_t seen = 0; seen < departures_.size(); ++seen, ++next) {
    if (next == departures_.end()) next = departures_.begin();
    const Departure& departure = next->second;
    if (departure.peer != &peer || !departure.is_posted()) continue;
    bytes += encode_trip(departure.trip).size();
    if (bytes > kMaxTransferRequestBytes && !request.trips.empty()) break;
    request.trips.push_back(departure.trip);
  }
  if (request.trips.empty()) return std::nullopt;
  line.cursor = request.trips.back().identity;
  request.nonce = new_key();
  return request;
}

void Departures::receive(const std::string& peer, Result<std::string> reply) {
  lines_[peer].reply = std::move(reply);
}

void Departures::read_reply(const std::string& peer, Line& line, const Result<std::string>& sealed,
                            Seating& seating) {
  Result<TransferReply> reply =
      sealed ? open_reply(context_.settings.secret, *sealed) : sealed.error();
  if (reply && reply->nonce != line.nonce) reply = Error{"it answered another request"};
  line.nonce.clear();
  if (reply) {
    line.epoch = reply->epoch;
  } else {
    note_trouble(peer, reply.error().message);
  }
  // Copies the keys, since removing a player runs the script, which may change departures_.
  std::vector<std::string> identities;
  for (const auto& [identity, departure] : departures_) {
    if (departure.peer->name == peer) identities.push_back(identity);
  }
  for (const std::string& identity : identities) {
    const auto found = departures_.find(identity);
    if (found == departures_.end()) continue;
    Departure& departure = found->second;
    bool goes_on = true;
    if (!reply) {
      goes_on = departure.phase != Phase::kOffering || fail(departure, reply.error().message);
    } else if (const auto verdict = reply->verdicts.find(departure.trip.id);
               verdict != reply->verdicts.end()) {
      goes_on = obey(departure, verdict->second, seating);
    }
    if (!goes_on) departures_.erase(identity);
  }
}

void Departures::note_trouble(const std::string& peer, const std::string& cause) {
  Line& line = lines_[peer];
  line.next_request = context_.now() + kRetryTicks;
  if (std::exchange(line.trouble, cause) != cause) {
    context_.log(LogLevel::kWarning, "transfers to " + peer + " are held up: " + cause);
  }
}

bool Departures::obey(Departure& departure, const Verdict& verdict, Seating& seating) {
  using enum Verdict::Kind;
  const Trip& trip = departure.trip;
  if (verdict.kind != kRefused) lines_[departure.peer->name].trouble.clear();
  if (departure.phase == Phase::kDelivering) {
    if (verdict.kind == kRefused) note_trouble(departure.peer->name, verdict.reason);
    if (verdict.kind != kTaken) return true;
    if (!trip.destination) return false;
    erase_record(context_.game, kOutboxTable, trip.identity);
    ++context_.sent;
    context_.log(LogLevel::kInfo, describe(trip) + " is now on " + departure.peer->name);
    return false;
  }
  if (!departure.is_posted()) return true;
  if (verdict.kind == kRefused) return fail(departure, verdict.reason);
  if (departure.phase == Phase::kOffering) return issue_ticket(departure, seating);
  return verdict.kind != kPresent || commit(departure, seating);
}

bool Departures::issue_ticket(Departure& departure, Seating& seating) {
  const PeerSettings& peer = *departure.peer;
  const message::Transfer transfer{
      peer.name, peer.address, peer.websocket,
      make_ticket(context_.settings.secret, peer.name, departure.trip.id)};
  departure.phase = Phase::kTicketed;
  departure.deadline = context_.now() + ticks_in(context_.settings.ticket_seconds);
  if (departure.trip.destination) {
    return seating.send_away(departure.player, transfer) ||
           fail(departure, "the player's connection dropped");
  }
  departure.news = transfer;
  return true;
}

// The point of no return. The player's removal and both records reach the disk together, and the
// target hears of it only after that.
bool Departures::commit(Departure& departure, Seating& seating) {
  Game& game = context_.game;
  Trip& trip = departure.trip;
  if (!trip.destination) {
    trip.committed = true;
    departure.phase = Phase::kDelivering;
    return true;
  }
  const std::optional<Body> body = game.simulation().physics().find(departure.player);
  if (!body) return fail(departure, "the player's body was removed");
  Status kept = game.records().check(
      {kOutboxTable, trip.identity, std::string(kMaxTransferRequestBytes, '\0')});
  if (kept) kept = game.change_record({kAwayTable, trip.identity, departure.peer->name});
  if (!kept) return fail(departure, kept.error().message);

  Seating::Unseated remains = seating.unseat(trip.identity);
  gone_[fingerprint(remains.resume_key)] = {{.identity = trip.identity, .name = trip.name},
                                            context_.now() + kResumeKeyTicks};
  trip.committed = true;
  trip.player_data = {body->health, std::move(remains.script_data)};
  std::ignore =
      game.change_record({kOutboxTable, trip.identity, encode_trip(trip)}, WhenFull::kKeep);
  departure.saved = game.request_durable();
  departure.phase = Phase::kSaving;
  return true;
}

bool Departures::fail(Departure& departure, const std::string& cause) {
  const std::string text = "the transfer to " + departure.peer->name + " failed: " + cause;
  if (!departure.trip.destination) {
    // A failed redirect is kept briefly, so that forward() can tell the client.
    departure.news = Error{cause};
    departure.phase = Phase::kFailed;
    departure.deadline = context_.now() + kRetryTicks;
    return true;
  }
  ++context_.failed;
  context_.log(LogLevel::kWarning, describe(departure.trip) + " stays, since " + text);
  failures_.emplace_back(departure.player, text);
  return false;
}

bool Departures::is_away(const std::string& identity) const {
  const Records& records = context_.game.records();
  const auto peer = records.find(kAwayTable, identity);
  return peer && (find_peer(*peer) != nullptr || records.find(kOutboxTable, identity));
}

Result<std::optional<message::Transfer>> Departures::forward(const std::string& identity,
                                                             const std::string& name) {
  using Way = std::optional<message::Transfer>;
  const std::string server(context_.game.records().find(kAwayTable, identity).value_or(""));
  const Error unreachable{"the player is on the server " + server +
                          ", which cannot be reached now"};
  const PeerSettings* peer = find_peer(server);
  const auto found = departures_.find(identity);
  if (peer == nullptr || (found == departures_.end() && departures_.size() >= kMaxUnsettled))
    return unreachable;
  if (found == departures_.end()) {
    add(*peer, {.identity = identity, .name = name});
    return Way();
  }
  Departure& departure = found->second;
  // The target must have the player before the client is redirected there.
  if (departure.trip.destination)
    return lines_[server].trouble.empty() ? Result<Way>(Way()) : unreachable;
  if (const auto news = std::exchange(departure.news, std::nullopt)) {
    if (*news) return Way(**news);
    departures_.erase(found);
    return unreachable;
  }
  // The last ticket went to another connection, or the client could not use it.
  if (departure.phase != Phase::kOffering) add(*peer, {.identity = identity, .name = name});
  return Way();
}

const Trip* Departures::owner_of(const std::string& resume_key) const {
  const auto found = gone_.find(fingerprint(resume_key));
  return found == gone_.end() ? nullptr : &found->second.first;
}

}  // namespace cindertide
