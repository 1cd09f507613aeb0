// Finds out whether the script loads, with no effect on any world or file.
#pragma once

#include <functional>

#include "sim/core/result.h"

namespace cindertide {

struct Settings;

// Loads script.path, if there is one, in a new world that is never saved, after the start-up scene.
// It gives up, with success, once `stopping` is true.
Status try_script(const Settings& settings, const std::function<bool()>& stopping);

}  // namespace cindertide
