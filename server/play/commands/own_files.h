// Keeps remote commands off the server's own files, where those lie inside admin.folder.
#pragma once

#include "server/play/commands/console.h"

namespace cindertide {

struct AdminSettings;

// For ConsoleOptions::before_command.
decltype(ConsoleOptions::before_command) refuse_own_files(const AdminSettings& admin);

}  // namespace cindertide
