#include "server/play/transfer/transfer_request.h"

#include <array>
#include <nlohmann/json.hpp>

#include "server/base/auth/secrets.h"

namespace cindertide {
namespace {

// Part of what is signed, so servers of different releases must agree on it.
constexpr const char* kRequestPurpose = "cindertide letter";

using nlohmann::json;

constexpr std::size_t kSignatureDigits = 64;

// `purpose` is signed too, so that a request, reply or ticket cannot pass for another kind.
std::string signature(std::string_view secret, std::string purpose, std::string_view text) {
  return keyed_fingerprint(secret, purpose.append(1, '\0').append(text));
}

std::string sign(std::string_view secret, std::string purpose, const std::string& text) {
  return signature(secret, std::move(purpose), text) + text;
}

std::optional<std::string_view> signed_text(std::string_view secret, std::string purpose,
                                            std::string_view bytes) {
  if (bytes.size() < kSignatureDigits) return std::nullopt;
  const std::string_view text = bytes.substr(kSignatureDigits);
  if (same_secret(bytes.substr(0, kSignatureDigits), signature(secret, std::move(purpose), text)))
    return text;
  return std::nullopt;
}

std::string cbor_of(const json& value) {
  std::string bytes;
  json::to_cbor(value, bytes);
  return bytes;
}

// `read` may throw json::exception.
template <typename T>
Result<T> from_cbor(std::string_view bytes, T (*read)(const json&)) {
  try {
    return read(json::from_cbor(bytes));
  } catch (const json::exception&) {
    return Error{"the request is of another version"};
  }
}

template <typename T>
Result<T> open_signed(std::string_view secret, std::string purpose, std::string_view bytes,
                      T (*read)(const json&)) {
  const auto text = signed_text(secret, std::move(purpose), bytes);
  if (!text) return Error{"the two servers differ in transfer.secret"};
  return from_cbor(*text, read);
}

json json_of(const Trip& trip) {
  json value{{"id", trip.id}, {"identity", trip.identity}, {"name", trip.name}};
  if (trip.destination) {
    value["map"] = trip.destination->map;
    if (const auto& at = trip.destination->position) value["position"] = {at->x, at->y, at->z};
  }
  if (trip.committed) {
    const std::string& data = trip.player_data.script_data;
    value["health"] = trip.player_data.health;
    value["data"] = json::binary(std::vector<std::uint8_t>(data.begin(), data.end()));
  }
  return value;
}

Trip trip_of(const json& value) {
  Trip trip{value.at("id").get<std::string>(), value.at("identity").get<std::string>(),
            value.at("name").get<std::string>()};
  if (value.contains("map")) {
    Destination& destination =
        trip.destination.emplace(Destination{value["map"].get<std::string>()});
    if (value.contains("position")) {
      const auto at = value["position"].get<std::array<double, 3>>();
      destination.position = Vec3{at[0], at[1], at[2]};
    }
  }
  trip.committed = value.contains("health");
  if (trip.committed) {
    const auto& data = value.at("data").get_binary();
    trip.player_data = {value["health"].get<double>(), {data.begin(), data.end()}};
  }
  return trip;
}

TransferRequest request_of(const json& value) {
  const auto text = [&](const char* key) { return value.at(key).get<std::string>(); };
  TransferRequest request{text("from"), text("to"), text("epoch"), text("nonce")};
  for (const json& trip : value.at("trips")) request.trips.push_back(trip_of(trip));
  return request;
}

TransferReply reply_of(const json& value) {
  TransferReply reply{value.at("epoch").get<std::string>(), value.at("nonce").get<std::string>()};
  for (const json& verdict : value.at("verdicts")) {
    reply.verdicts[verdict.at(0).get<std::string>()] = {verdict.at(1).get<Verdict::Kind>(),
                                                        verdict.at(2).get<std::string>()};
  }
  return reply;
}

std::string ticket_purpose(std::string_view target) {
  return "cindertide ticket for " + std::string(target);
}

}  // namespace

std::string seal_request(std::string_view secret, const TransferRequest& request) {
  json value{{"from", request.from},
             {"to", request.to},
             {"epoch", request.epoch},
             {"nonce", request.nonce},
             {"trips", json::array()}};
  for (const Trip& trip : request.trips) value["trips"].push_back(json_of(trip));
  return sign(secret, kRequestPurpose, cbor_of(value));
}

Result<TransferRequest> open_request(std::string_view secret, std::string_view bytes) {
  return open_signed(secret, kRequestPurpose, bytes, request_of);
}

std::string seal_reply(std::string_view secret, const TransferReply& reply) {
  json value{{"epoch", reply.epoch}, {"nonce", reply.nonce}, {"verdicts", json::array()}};
  for (const auto& [id, verdict] : reply.verdicts) {
    value["verdicts"].push_back(json::array({id, verdict.kind, verdict.reason}));
  }
  return sign(secret, "cindertide reply", cbor_of(value));
}

Result<TransferReply> open_reply(std::string_view secret, std::string_view bytes) {
  return open_signed(secret, "cindertide reply", bytes, reply_of);
}

std::string encode_trip(const Trip& trip) { return cbor_of(json_of(trip)); }

std::optional<Trip> decode_trip(std::string_view bytes) {
  Result<Trip> trip = from_cbor(bytes, trip_of);
  return trip ? std::optional(*std::move(trip)) : std::nullopt;
}

std::string make_ticket(std::string_view secret, std::string_view target,
                        const std::string& trip_id) {
  return sign(secret, ticket_purpose(target), trip_id);
}

std::optional<std::string> read_ticket(std::string_view secret, std::string_view target,
                                       std::string_view ticket) {
  const auto id = signed_text(secret, ticket_purpose(target), ticket);
  return id ? std::optional(std::string(*id)) : std::nullopt;
}

}  // namespace cindertide
