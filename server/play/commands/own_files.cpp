#include "server/play/commands/own_files.h"

#include <algorithm>

#include "server/config/listener_settings.h"
#include "server/play/commands/commands.h"

namespace cindertide {
namespace {

// A path that cannot be resolved is returned as it is, since it cannot be opened either.
std::filesystem::path real_path_of(const std::filesystem::path& path) {
  std::error_code error;
  const std::filesystem::path real = std::filesystem::weakly_canonical(path, error);
  if (error) return path;
  return real.has_filename() ? real : real.parent_path();
}

// The first part of `path` below `folder`: "." for the folder itself, and ".." outside it.
std::string first_step(const std::filesystem::path& folder, const std::filesystem::path& path) {
  const std::filesystem::path way = path.lexically_relative(folder);
  return way.empty() ? ".." : way.begin()->string();
}

bool is_own_file(const AdminSettings& admin, const std::filesystem::path& named) {
  const std::filesystem::path file = real_path_of(named);
  // The script may `require` it.
  if (file.extension() == ".lua") return true;
  return std::ranges::any_of(admin.own_files, [&](const std::filesystem::path& each) {
    const std::filesystem::path own = real_path_of(each);
    const std::string step = first_step(own, file);
    if (first_step(own, admin.folder) == "..") return step != "..";
    // admin.folder is the data folder, or inside it.
    return step.starts_with("world.db") || step.starts_with("world-format-") || step == "lock" ||
           step == "backup";
  });
}

}  // namespace

decltype(ConsoleOptions::before_command) refuse_own_files(const AdminSettings& admin) {
  return [kept = AdminSettings{.folder = admin.folder, .own_files = admin.own_files}](
             const CommandSpec&, const Arguments& arguments) -> Status {
    for (const std::filesystem::path& file : arguments.files()) {
      if (kept.folder.empty() || !is_own_file(kept, file)) continue;
      return Error{
          "FILE is the server's own: no remote command may name the config, a secret, a script or "
          "the saved world, even in admin.folder"};
    }
    return Ok{};
  };
}

}  // namespace cindertide
