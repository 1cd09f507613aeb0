#include "protocol/clients/core/replica.h"

#include <utility>

#include "protocol/clients/core/replica_entities.h"
#include "protocol/clients/core/replica_world.h"
#include "protocol/wire/frame.h"
#include "protocol/wire/versions.h"
#include "protocol/wire/world_info.h"

namespace cindertide {

class Replica::State {
 public:
  State(Decompress decompressor, const ReplicaSettings& settings)
      : mirror(World({}, {}), decompressor, settings),
        entities(settings.max_entities),
        decompress_(decompressor),
        settings_(settings) {}

  Status receive(const Message& message) {
    if (!is_known_type(message.type)) return check_skippable(message.type, "client");
    const auto type = static_cast<WorldMessage>(message.type);
    if (type == WorldMessage::kWorldInfo) return join(message);
    if (type == WorldMessage::kEntitySnapshot) return receive_entities(message);
    if (!joined) return Error{"it came before the catalog"};
    const bool is_for_show =
        type == WorldMessage::kExplosion || type == WorldMessage::kEntityDamaged;
    if (!settings_.mirror_world && !is_for_show) return Ok{};

    Result<DecodedUpdate> decoded = decode_update(message, mirror.world(), decompress_);
    if (!decoded) return decoded.error();
    return apply(*std::move(decoded));
  }

  Status apply(DecodedUpdate update) {
    Status status = mirror.apply(std::move(update));
    for (const ReplicaEvent& event : mirror.take_events()) {
      if (listener) listener(event);
    }
    return status;
  }

  std::unique_ptr<State> successor() {
    std::ignore = apply({update::ViewReset{}});
    auto next = std::make_unique<State>(decompress_, settings_);
    next->listener = std::move(listener);
    next->earlier_repairs = earlier_repairs + mirror.repairs();
    return next;
  }

  bool joined = false;
  std::uint64_t earlier_repairs = 0;
  ReplicaWorld mirror;
  ReplicaEntities entities;
  FrameReader reader;
  std::optional<Error> stream_failure;
  Listener listener;

 private:
  Status join(const Message& message) {
    if (joined) return Error{"the catalog came twice"};
    Result<World> world = decode_world_info(message);
    if (!world) return world.error();
    mirror = ReplicaWorld(*std::move(world), decompress_, settings_);
    joined = true;
    return Ok{};
  }

  Status receive_entities(const Message& message) {
    // A datagram can outrun the stream. Unacknowledged, its records will be sent again.
    if (!joined) return Ok{};
    const Result<EntitySnapshot> snapshot =
        decode_entity_snapshot(message, settings_.mirror_entities);
    if (!snapshot) return snapshot.error();
    return entities.apply(*snapshot, mirror.world());
  }

  Decompress decompress_;
  ReplicaSettings settings_;
};

Replica::Replica(Decompress decompressor, ReplicaSettings settings)
    : state_(std::make_unique<State>(decompressor, settings)) {}
Replica::~Replica() = default;
Replica::Replica(Replica&&) noexcept = default;
Replica& Replica::operator=(Replica&&) noexcept = default;

Status Replica::receive(const Message& message) {
  if (!message.carries_world()) return Ok{};
  const Status status = state_->receive(message);
  return status ? status : refusal(message.type, status.error());
}

Status Replica::feed(ByteView bytes) {
  std::optional<Error>& failure = state_->stream_failure;
  if (!failure) state_->reader.feed(bytes);
  while (!failure) {
    const Result<std::optional<Message>> next = state_->reader.next();
    if (!next) {
      failure = next.error();
    } else if (const std::optional<Message>& message = *next; !message) {
      return Ok{};
    } else if (const Status status = receive(*message); !status) {
      failure = status.error();
    }
  }
  return *failure;
}

void Replica::listen(Listener listener) { state_->listener = std::move(listener); }

void Replica::restart() { state_ = state_->successor(); }

std::vector<Message> Replica::take_repair_requests() {
  std::vector<Message> requests;
  for (const ColumnAddress column : state_->mirror.take_drifted()) {
    requests.push_back(encode(update::RepairRequest{column}));
  }
  return requests;
}

std::optional<Message> Replica::take_entity_ack() {
  const std::optional<EntityAck> ack = state_->entities.take_ack();
  return ack ? std::optional(encode(*ack)) : std::nullopt;
}

bool Replica::joined() const { return state_->joined; }
const World& Replica::world() const { return state_->mirror.world(); }
const FireField& Replica::fires() const { return state_->mirror.fires(); }
std::vector<Body> Replica::entities() const { return state_->entities.bodies(); }
std::optional<Body> Replica::find_entity(EntityId id) const { return state_->entities.find(id); }
std::uint32_t Replica::entity_tick() const { return state_->entities.tick(); }
std::uint64_t Replica::repairs() const {
  return state_->earlier_repairs + state_->mirror.repairs();
}

}  // namespace cindertide
