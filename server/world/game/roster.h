// Who is playing, and the way to send them a message.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "protocol/wire/session_messages.h"
#include "server/world/game/look_alike.h"
#include "server/world/game/refused_visitors.h"
#include "server/world/replication/replicator.h"

namespace cindertide {

class Roster {
 public:
  struct Entry {
    std::string name;
    std::string identity;
    // As address_label writes it.
    std::string address;
    // None while the player's connection is dropped.
    std::optional<ViewerId> viewer;
  };

  explicit Roster(Replicator& replicator) : replicator_(replicator) {}

  // A player is known by the id of their body.
  // No other player's name may look like theirs.
  void set(EntityId player, Entry entry);
  void remove(EntityId player);
  const Entry* find(EntityId player) const;
  const std::map<EntityId, Entry>& entries() const { return entries_; }
  // Those whose connection has not dropped.
  std::size_t connected() const { return connected_; }
  // Whatever the letter case and the form of its accents.
  std::optional<EntityId> find_name(std::string_view name) const;
  bool has_look_alike(const LookKeys& keys, EntityId except) const;

  RefusedVisitors& refused() { return refused_; }

  // False if there is no such player.
  bool send(EntityId player, const SessionMessage& message);
  void broadcast(const SessionMessage& message);

  // The player's present connection gets the whole PlayerList, and then its changes.
  void add_list_reader(EntityId player) { new_list_readers_.insert(player); }
  // Once a tick, after the joins.
  void send_player_lists();

  // The sessions remove the player before they act on anything more that the player sends.
  void dismiss(EntityId player, message::Goodbye goodbye) {
    dismissals_.emplace(player, std::move(goodbye));
  }
  bool is_dismissed(EntityId player) const { return dismissals_.contains(player); }
  std::map<EntityId, message::Goodbye> take_dismissals() { return std::exchange(dismissals_, {}); }

 private:
  void forget_looks(const std::string& name);
  void send_to(const std::set<EntityId>& players, const SessionMessage& message);

  Replicator& replicator_;
  std::map<EntityId, Entry> entries_;
  std::size_t connected_ = 0;
  // One index for each of a name's LookKeys.
  std::array<std::map<std::string, EntityId>, 2> by_look_;
  RefusedVisitors refused_;
  std::set<EntityId> list_readers_;
  // Since the last send_player_lists().
  std::set<EntityId> new_list_readers_;
  std::set<EntityId> newly_listed_;
  std::vector<EntityId> newly_left_;
  std::map<EntityId, message::Goodbye> dismissals_;
};

}  // namespace cindertide
