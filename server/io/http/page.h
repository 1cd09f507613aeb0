// The page, served from files that are compiled in. Its content security policy allows no inline
// script, and nothing from another origin but WebSockets.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "server/io/http/site.h"

namespace cindertide {

struct PageFile {
  std::string_view name;
  std::string_view bytes;
};

// Empty if the page was not built.
std::vector<PageFile> built_page();

// /NAME for each file, and / for index.html. The files' bytes must outlive the routes.
Routes page_routes(std::span<const PageFile> files);

}  // namespace cindertide
