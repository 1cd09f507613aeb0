#include "server/script/scripts.h"

#include <deque>

#include "server/config/reader/text.h"
#include "server/game/roster.h"
#include "server/game/script_data.h"
#include "server/script/caller.h"

namespace cindertide {
namespace script {
namespace {

constexpr std::size_t kMaxQueuedBytes = std::size_t{64} << 20U;

class Scripts final : public Rules {
 public:
  Scripts(Game& game, const ScriptSettings& settings, ScriptLog::Write log)
      : host_{game, settings, ScriptLog(std::move(log)),
              [this](ScriptEvent event) { announce(std::move(event)); }} {
    // What came before is none of the script's business.
    game.publish();
    restore_data(game);
    game.set_rules(this);
  }
  ~Scripts() override { host_.game.set_rules(nullptr); }

  Status reload() override {
    host_.log.forget_failures();
    // While it loads, the new program is the one whose commands can be run.
    std::unique_ptr<Program> old = std::exchange(program_, std::make_unique<Program>(host_));
    regions_.forget_regions();
    Status loaded = program_->load();
    regions_.forget_regions();
    if (loaded) return loaded;
    program_ = std::move(old);
    if (program_) caller_.note_failure(loaded.error().message + "; the old script stays");
    return loaded;
  }

  void observe(const Changes& changes) override {
    if (!changes.bodies.removed.empty()) forget_data(host_.game, changes.bodies.removed);
    if (wants(EventKind::kIgnition) || wants(EventKind::kExplosion)) {
      for (const Event& event : changes.events) observe_event(event);
    }
    for (const EventKind kind : {EventKind::kDamage, EventKind::kDeath}) {
      if (!wants(kind)) continue;
      for (const Damage& damage : changes.bodies.damage) {
        if (kind == EventKind::kDamage || damage.fatal)
          announce({kind, damage_fields(host_.game.roster(), damage)});
      }
    }
    observe_moves(changes.bodies);
  }

  void ticked() override {
    if (!program_) return;
    renew_allowance();
    // Those that the hooks cause wait for the next tick.
    for (std::size_t due = queue_.size(); due > 0 && has_allowance(); --due) {
      const ScriptEvent event = std::move(queue_.front());
      queue_.pop_front();
      queued_bytes_ -= event.fields.bytes();
      if (event.kind == EventKind::kMessage) --queued_messages_;
      caller_.dispatch(*program_, event);
    }
    renew_allowance();
    const auto& timers = program_->timers_by_due;
    while (!timers.empty() && timers.begin()->first <= host_.now() && has_allowance()) {
      caller_.run_timer(*program_, timers.begin()->second);
    }
    caller_.dispatch(*program_, {EventKind::kTick});
    renew_allowance();
  }

  void joined(EntityId player) override { tell_now(EventKind::kJoin, player); }
  void leaving(EntityId player) override { tell_now(EventKind::kLeave, player); }

  void transfer_failed(EntityId player, const std::string& reason) override {
    if (!wants(EventKind::kTransferFailed)) return;
    ScriptEvent event = player_event(EventKind::kTransferFailed, player);
    event.fields.add("reason", reason);
    caller_.dispatch(*program_, event);
  }

  void received(EntityId player, const message::GameMessage& message) override {
    if (!wants(EventKind::kMessage)) return;
    ScriptEvent event = player_event(EventKind::kMessage, player);
    event.fields.add("message", message.name).add("data", message.data);
    if (has_allowance() && queued_messages_ == 0) {
      caller_.dispatch(*program_, event);
    } else {
      announce(std::move(event));
    }
  }

  std::optional<std::string> judge_chat(EntityId player, const std::string& text) override {
    if (!wants(EventKind::kChat)) return std::nullopt;
    ScriptEvent event = player_event(EventKind::kChat, player);
    event.fields.add("text", text);
    return judge(event);
  }

  std::optional<std::string> judge_edit(EntityId player, const Edit& edit) override {
    // A rule that cannot be asked must not be taken for no rule.
    if (!program_) return std::string(kScriptFailed);
    if (!wants(EventKind::kEdit)) return std::nullopt;
    ScriptEvent event = player_event(EventKind::kEdit, player);
    if (const auto body = host_.game.simulation().physics().find(player))
      event.fields.on(body->map);
    add_edit(event.fields, edit);
    std::optional<std::string> refusal = judge(event);
    if (refusal && refusal->empty()) return "the game's rules do not allow that";
    return refusal;
  }

  const std::vector<OwnCommand>& commands() const override {
    static const std::vector<OwnCommand> kNone;
    return program_ ? program_->commands : kNone;
  }

  Result<std::string> run_command(const std::string& name, const OwnArguments& words) override {
    return caller_.run_command(*program_, name, words);
  }

  std::map<std::string, std::uint64_t> counts() const override {
    return {{"loaded", program_ ? 1 : 0},
            {"memory_bytes", program_ ? program_->vm.bytes() : 0},
            {"instructions", caller_.instructions()},
            {"failures", caller_.failures()},
            {"events_waiting", queue_.size()},
            {"events_dropped", dropped_}};
  }

 private:
  // Until a script has loaded, it is not known which hooks there will be.
  bool wants(EventKind kind) const {
    return program_ && (program_->loading || !program_->hooks[raw(kind)].empty());
  }

  // In each tick, players' requests, the world's events and timers may each spend one budget, and
  // the call that passes it may finish.
  void renew_allowance() {
    allowance_ends_ = caller_.instructions() + host_.settings.max_instructions;
  }
  bool has_allowance() const { return caller_.instructions() < allowance_ends_; }

  void announce(ScriptEvent event) {
    if (!wants(event.kind)) return;
    if (queued_bytes_ + event.fields.bytes() > kMaxQueuedBytes) {
      ++dropped_;
      host_.log.fail("events are dropped, since the hooks cannot keep up (script.max_instructions)",
                     host_.now());
      return;
    }
    queued_bytes_ += event.fields.bytes();
    if (event.kind == EventKind::kMessage) ++queued_messages_;
    queue_.push_back(std::move(event));
  }

  void observe_event(const Event& event) {
    if (const auto* blast = std::get_if<event::Exploded>(&event)) {
      Fields fields;
      fields.on(blast->map).at(blast->centre).add("radius", blast->radius);
      announce({EventKind::kExplosion, std::move(fields)});
    } else if (std::optional<Fields> fields = ignition_fields(event)) {
      announce({EventKind::kIgnition, *std::move(fields)});
    }
  }

  void observe_moves(const BodyChanges& changes) {
    if (!wants(EventKind::kEnter) && !wants(EventKind::kExit)) {
      regions_.forget_bodies();
      return;
    }
    const auto tell = [&](EntityId id, const std::string& region, bool entered) {
      Fields fields = body_fields(host_.game.roster(), id);
      fields.add("region", region);
      announce({entered ? EventKind::kEnter : EventKind::kExit, std::move(fields)});
    };
    regions_.update(host_.game.simulation(), program_->zones, changes, tell);
  }

  ScriptEvent player_event(EventKind kind, EntityId player) const {
    return {kind, player_fields(player, host_.game.roster().entries().at(player))};
  }

  void tell_now(EventKind kind, EntityId player) {
    if (wants(kind)) caller_.dispatch(*program_, player_event(kind, player));
  }

  std::optional<std::string> judge(const ScriptEvent& event) {
    if (!has_allowance()) return "the game's script is too busy; try again";
    return caller_.dispatch(*program_, event);
  }

  Host host_;
  Caller caller_{host_};
  // Null until a script has loaded.
  std::unique_ptr<Program> program_;
  RegionTracker regions_;
  std::deque<ScriptEvent> queue_;
  std::size_t queued_bytes_ = 0;
  std::size_t queued_messages_ = 0;
  std::uint64_t dropped_ = 0;
  std::int64_t allowance_ends_ = host_.settings.max_instructions;
};

}  // namespace
}  // namespace script

Result<std::unique_ptr<Rules>> start_script(Game& game, const ScriptSettings& settings,
                                            std::function<void(LogLevel, const std::string&)> log) {
  if (settings.path.empty()) return std::unique_ptr<Rules>();
  std::unique_ptr<Rules> rules = std::make_unique<script::Scripts>(game, settings, std::move(log));
  if (const Status loaded = rules->reload(); !loaded) {
    return Error{"the script does not load: " + printable(loaded.error().message)};
  }
  return rules;
}

}  // namespace cindertide
