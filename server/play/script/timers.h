// A script's timers, in order of when they are due.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "server/play/script/callback.h"
#include "server/play/script/tick_budget.h"

namespace cindertide::script {

class Timers {
 public:
  // By due tick and then id.
  using Order = std::set<std::pair<Tick, std::int64_t>>;

  // The timers whose function is defined at one place share an account, so that starting more of
  // them wins no more of the budget.
  struct Group {
    Account account;
    // Those that are due, and wait for the budget.
    Order late;
  };

  struct Timer {
    Callback callback;
    Tick due{};
    // 0 if it runs once.
    std::uint64_t period_ticks = 0;
    Group* group = nullptr;
  };

  // Gives its id.
  std::int64_t add(Timer timer, const std::string& place);
  // These three take the id of a timer that exists.
  void remove(std::int64_t id);
  void reschedule(std::int64_t id, Tick due);
  // Makes it one of its group's late timers.
  void put_off(std::int64_t id);

  Timer* find(std::int64_t id);
  std::size_t size() const { return timers_.size(); }
  // The first that is due and is not put off.
  std::optional<std::int64_t> next_due(Tick now) const;
  // In order of name.
  std::vector<Group*> late_groups();

 private:
  Order::node_type take_from_order(std::int64_t id);

  std::map<std::int64_t, Timer> timers_;
  std::int64_t last_id_ = 0;
  Order coming_;
  std::map<std::string, Group> groups_;
  std::map<std::string_view, Group*> late_groups_;
};

}  // namespace cindertide::script
