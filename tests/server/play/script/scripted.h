// A game with a script, on the fake network.
#pragma once

#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "server/app/tick/tick.h"
#include "server/play/script/scripts.h"
#include "tests/server/play/session/fake_network.h"
#include "tests/support/files.h"

namespace cindertide {

using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

// One run of a server. Its end is as a crash.
class ScriptedGame {
 public:
  explicit ScriptedGame(std::optional<std::filesystem::path> data = {})
      : net_({}, std::move(data)) {}

  // The script has the global `ct`, and its first line is line 1.
  void write(const std::string& text) {
    settings_.path = folder_.write("game.lua", "ct = cindertide " + text);
  }
  void start(const std::string& text) {
    write(text);
    start_file(settings_.path);
  }
  void start_file(const std::filesystem::path& file) {
    rules_.reset();
    settings_.path = file;
    auto rules =
        start_script(net_.game(), settings_, [this](LogLevel level, const std::string& line) {
          (level == LogLevel::kError ? errors_ : printed_)
              .push_back(line.substr(line.find(' ') + 1));
        });
    if (rules) {
      rules_ = *std::move(rules);
    } else {
      errors_.push_back(rules.error().message);
    }
  }

  std::string run(const std::string& line) {
    return Console(net_.game(), {.tick = run_offline_tick}).run(line)->text;
  }
  std::vector<std::string> printed() { return std::exchange(printed_, {}); }
  std::vector<std::string> errors() { return std::exchange(errors_, {}); }

  static std::vector<std::string> chat_of(FakePeer& peer) {
    std::vector<std::string> lines;
    for (const message::Chat& chat : peer->take_chat())
      lines.push_back(chat.name + ": " + chat.text);
    return lines;
  }

  ScratchFolder folder_;
  ScriptSettings settings_{.max_instructions = 1'000'000, .max_memory_mb = 16};
  // Players stand at 512 512 4.
  FakeNetwork net_;
  std::vector<std::string> printed_;
  std::vector<std::string> errors_;
  std::unique_ptr<GameScript> rules_;
};

class ScriptTest : public testing::Test, protected ScriptedGame {
 protected:
  void TearDown() override { EXPECT_THAT(errors_, IsEmpty()); }
};

}  // namespace cindertide
