// The seeds of a property test that throws its own Dice.
#pragma once

#include <cstdlib>
#include <numeric>
#include <string>
#include <vector>

namespace cindertide {

// 0 to count - 1. With TEST_SEED=N in the environment, as `./dev properties` sets it, they are the
// Nth run of `count` numbers instead.
inline std::vector<int> seeds(int count) {
  const char* chosen = std::getenv("TEST_SEED");  // NOLINT(concurrency-mt-unsafe)
  std::vector<int> run(count);
  std::iota(run.begin(), run.end(), chosen == nullptr ? 0 : (std::stoi(chosen) - 1) * count);
  return run;
}

}  // namespace cindertide
