// Draws a cutout: first what is opaque, then from far to near what is not.
#pragma once

#include <span>

#include "server/play/picture/canvas.h"
#include "server/play/picture/cutout.h"

namespace cindertide {

void draw_scene(Canvas& canvas, const Cutout& cutout, const Catalog& catalog,
                const FireField& fires, std::span<const Body> bodies);

}  // namespace cindertide
