#include "server/play/script/script_log.h"

#include <algorithm>
#include <utility>

#include "server/base/text.h"

namespace cindertide::script {
namespace {

constexpr std::uint64_t kRepeatTicks = std::uint64_t{10} * kTicksPerSecond;
constexpr std::size_t kMaxRepeats = 256;
constexpr std::size_t kMaxLineBytes = 2000;

}  // namespace

void ScriptLog::print(std::string_view text, Tick now) {
  write(prints_, LogLevel::kInfo, text, now);
}

void ScriptLog::fail(const std::string& text, Tick now) {
  std::string line = text;
  if (const auto found = repeats_.find(text); found != repeats_.end()) {
    Repeat& repeat = found->second;
    ++repeat.since;
    if (now - repeat.written < kRepeatTicks) return;
    if (repeat.since > 1) line += " (" + std::to_string(repeat.since) + " times)";
  }
  if (!write(failures_, LogLevel::kError, line, now)) return;
  if (repeats_.size() == kMaxRepeats) repeats_.clear();
  repeats_[text] = {now};
}

void ScriptLog::forget_failures() {
  repeats_.clear();
  failures_.paid_until = 0;
}

bool ScriptLog::write(Ration& ration, LogLevel level, std::string_view text, Tick now) {
  const std::uint64_t paid_until = std::max(ration.paid_until, raw(now)) + ration.ticks_per_line;
  if (paid_until > raw(now) + (ration.burst_lines * ration.ticks_per_line)) {
    ++ration.left_out;
    return false;
  }
  ration.paid_until = paid_until;
  std::string line = "script: " + printable(text.substr(0, kMaxLineBytes));
  if (text.size() > kMaxLineBytes) line += "...";
  if (const std::uint64_t left_out = std::exchange(ration.left_out, 0); left_out > 0) {
    line += " (after " + std::to_string(left_out) + " lines that were left out)";
  }
  write_(level, line);
  return true;
}

}  // namespace cindertide::script
