// /healthz and /readyz.
#pragma once

#include "server/io/http/site.h"
#include "server/ops/monitor/health.h"

namespace cindertide {

Routes probe_routes(const Health& health);

}  // namespace cindertide
