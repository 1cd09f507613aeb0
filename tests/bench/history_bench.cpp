// What the log of changed blocks costs with 1,000 builders, once it is full.
#include <benchmark/benchmark.h>

#include <random>

#include "server/base/auth/secrets.h"
#include "server/config/settings.h"
#include "server/world/game/game.h"
#include "server/world/game/history.h"

namespace cindertide {
namespace {

struct Builders {
  Builders() : game(settings) {
    for (int index = 0; index < 1000; ++index) {
      const std::string name = "bot-" + std::to_string(index);
      authors.push_back({"player", name, guest_identity(name)});
    }
    for (std::size_t count = 0; count < settings.history_entries; ++count) edit();
  }

  BlockPos anywhere() {
    return {static_cast<int>(random() % 2048), static_cast<int>(random() % 2048),
            static_cast<int>(random() % 128)};
  }
  void edit() {
    game.history().note(authors[random() % authors.size()],
                        command::Fill{{}, Box::of(anywhere()), {}});
  }

  Settings settings = *load_settings({});
  Game game;
  std::vector<Author> authors;
  std::mt19937 random{1};
};

void history_note(benchmark::State& state) {
  Builders builders;
  while (state.KeepRunning()) builders.edit();
  state.counters["log_bytes"] = static_cast<double>(builders.game.records().bytes("history"));
}
BENCHMARK(history_note)->Iterations(1'000'000);

void history_search(benchmark::State& state) {
  Builders builders;
  while (state.KeepRunning())
    benchmark::DoNotOptimize(builders.game.history().at({}, builders.anywhere(), 10));
}
BENCHMARK(history_search)->Iterations(100)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace cindertide
