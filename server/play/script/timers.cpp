#include "server/play/script/timers.h"

namespace cindertide::script {

std::int64_t Timers::add(Timer timer, const std::string& place) {
  const auto [entry, is_new] = groups_.try_emplace(place);
  timer.group = &entry->second;
  if (is_new) timer.group->account.name = "the timers of " + place;
  timers_.emplace(++last_id_, timer);
  coming_.emplace(timer.due, last_id_);
  return last_id_;
}

Timers::Order::node_type Timers::take_from_order(std::int64_t id) {
  const Timer& timer = timers_.at(id);
  if (Order::node_type node = coming_.extract({timer.due, id})) return node;
  Group& group = *timer.group;
  if (group.late.size() == 1) late_groups_.erase(group.account.name);
  return group.late.extract({timer.due, id});
}

void Timers::remove(std::int64_t id) {
  take_from_order(id);
  timers_.erase(id);
}

void Timers::reschedule(std::int64_t id, Tick due) {
  Order::node_type node = take_from_order(id);
  node.value().first = timers_.at(id).due = due;
  coming_.insert(std::move(node));
}

void Timers::put_off(std::int64_t id) {
  Group& group = *timers_.at(id).group;
  group.late.insert(take_from_order(id));
  late_groups_.try_emplace(group.account.name, &group);
}

Timers::Timer* Timers::find(std::int64_t id) {
  const auto found = timers_.find(id);
  return found == timers_.end() ? nullptr : &found->second;
}

std::optional<std::int64_t> Timers::next_due(Tick now) const {
  if (coming_.empty() || coming_.begin()->first > now) return std::nullopt;
  return coming_.begin()->second;
}

std::vector<Timers::Group*> Timers::late_groups() {
  std::vector<Group*> groups;
  groups.reserve(late_groups_.size());
  for (const auto& [name, group] : late_groups_) groups.push_back(group);
  return groups;
}

}  // namespace cindertide::script
