// A client's copy of the part of the world that it sees, kept up to date by the server's messages.
// It trusts none of them: each is verified and range-checked before it changes anything.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <variant>
#include <vector>

#include "protocol/wire/message.h"
#include "sim/fire/fire_step.h"
#include "sim/motion/body.h"
#include "sim/world/events.h"

namespace cindertide {

// Events for a game to draw or play a sound for. Each is emitted after the replica has changed.
// Their causes may have values that only a newer server knows.
namespace seen {

struct ColumnArrived {
  ColumnAddress column;
};

struct ColumnLeft {
  ColumnAddress column;
};

// Someone lit a fire in view. One that spreads into view is first seen as FireSpread.
struct FireStarted {
  FireId fire{};
  MapId map{};
  BlockPos origin;
};

// A step of the fire, which may light nothing, or flames that came from outside the view.
struct FireSpread {
  FireId fire{};
  MapId map{};
  std::vector<BlockPos> lit;
};

struct FireEnded {
  FireId fire{};
};

// Blocks that the server changed, lit or put out, all in one column.
struct Reacted {
  MapId map{};
  Reaction cause{};
  std::vector<BlockPos> cells;
};

using Exploded = event::Exploded;
using Damaged = Damage;

}  // namespace seen

using ReplicaEvent =
    std::variant<seen::ColumnArrived, seen::ColumnLeft, seen::FireStarted, seen::FireSpread,
                 seen::FireEnded, seen::Reacted, seen::Exploded, seen::Damaged>;

struct ReplicaSettings {
  // If false, no column is decoded or held, and only the catalog, maps and entities are kept.
  bool mirror_world = true;
  // A server that sends more than these is refused.
  std::size_t max_columns = 65536;
  // Counts held blocks, slopes and fluid. Once it is exceeded, the next message is refused.
  std::size_t max_world_bytes = std::size_t{1} << 31U;
  std::size_t max_fires = std::size_t{1} << 20U;
  std::size_t max_entities = std::size_t{1} << 20U;
  // If false, snapshots are acknowledged unread, and no entity is held.
  bool mirror_entities = true;
};

class Replica {
 public:
  using Listener = std::function<void(const ReplicaEvent&)>;

  explicit Replica(Decompress decompressor, ReplicaSettings settings = {});
  ~Replica();
  Replica(Replica&&) noexcept;
  Replica& operator=(Replica&&) noexcept;

  // Takes one message, from the stream or a datagram, and ignores types that are not the world's.
  // It skips an unknown type, unless that is needed to stay in sync.
  // A message that fails changes nothing, but the stream that it came in is no longer of use.
  Status receive(const Message& message);
  // Takes bytes of the stream, cut anywhere, and receives each message in them.
  Status feed(ByteView bytes);
  // The listener may read the replica, but not feed it.
  void listen(Listener listener);
  // Forgets the world, for a stream that starts afresh. The listener stays, and is told what goes.
  void restart();

  // To send to the server on the stream.
  std::vector<Message> take_repair_requests();
  // To send by either transport. There is one whenever a snapshot has come since the last call.
  std::optional<Message> take_entity_ack();

  // Whether the catalog and maps have come. Until then the world has neither.
  bool joined() const;
  // Terrain is exact. Fluid has 16 levels and may lag the terrain by a fifth of a second.
  const World& world() const;
  const FireField& fires() const;
  // Rounded as the wire rounds them, and in order of id.
  std::vector<Body> entities() const;
  std::optional<Body> find_entity(EntityId id) const;
  // The low 32 bits of the tick of the newest entity snapshot.
  std::uint32_t entity_tick() const;
  // How many times a column has failed the server's check.
  std::uint64_t repairs() const;

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace cindertide
