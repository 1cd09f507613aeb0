#include "server/io/http/page.h"

#include <array>
#include <string>

namespace cindertide {
namespace {

std::string content_type_of(std::string_view name) {
  constexpr auto kTypes = std::to_array<std::pair<std::string_view, const char*>>(
      {{".html", "text/html; charset=utf-8"},
       {".js", "text/javascript; charset=utf-8"},
       {".css", "text/css; charset=utf-8"},
       {".txt", "text/plain; charset=utf-8"},
       {".json", "application/json"},
       {".wasm", "application/wasm"},
       {".svg", "image/svg+xml"},
       {".png", "image/png"}});
  for (const auto& [ending, type] : kTypes) {
    if (name.ends_with(ending)) return type;
  }
  return "application/octet-stream";
}

Route file_route(PageFile file) {
  const std::string tag = '"' + std::to_string(std::hash<std::string_view>{}(file.bytes)) + '"';
  return {"GET", [file, tag](const HttpRequest& request, const Caller&) -> HttpResponse {
            if (request.count("if-match") > 0 && !request.lists("if-match", tag) &&
                !request.lists("if-match", "*")) {
              return text_response(412, "the file does not have the tag in If-Match");
            }
            // The W/ form matches too, since a compressing proxy makes the ETag weak.
            if (request.lists("if-none-match", tag) || request.lists("if-none-match", "W/" + tag) ||
                request.lists("if-none-match", "*")) {
              return {.status = 304, .headers = {{"ETag", tag}}};
            }
            return {.body = std::string(file.bytes),
                    .content_type = content_type_of(file.name),
                    .headers = {{"ETag", tag}}};
          }};
}

}  // namespace

Routes page_routes(std::span<const PageFile> files) {
  Routes routes;
  routes["/"] = {"GET", [](const HttpRequest&, const Caller&) {
                   return text_response(404,
                                        "This Cindertide was built without its page, which needs "
                                        "Node.js and npm. Clients can still connect at /ws.");
                 }};
  for (const PageFile& file : files) {
    routes["/" + std::string(file.name)] = file_route(file);
    if (file.name == "index.html") routes["/"] = file_route(file);
  }
  return routes;
}

}  // namespace cindertide
