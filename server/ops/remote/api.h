// Routes for the bearer of a token, and POST /api/command, which runs one command of the console.
#pragma once

#include "server/io/http/site.h"
#include "server/ops/remote/command_queue.h"
#include "server/ops/remote/login_guard.h"

namespace cindertide {

// Answers as `route` does only if the request has the guard's token.
Route for_bearer(LoginGuard& guard, Route route);
Route command_route(LoginGuard& guard, CommandQueue& queue);

}  // namespace cindertide
