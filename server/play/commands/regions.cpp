// The commands of protected regions.
#include <fmt/format.h>

#include <algorithm>

#include "server/base/names.h"
#include "server/base/text.h"
#include "server/play/commands/handlers.h"
#include "server/play/commands/naming.h"
#include "server/world/game/region_names.h"

namespace cindertide::handler {
namespace {

// The stored name of the region that NAME matches, or else the name for a new region.
Result<std::string> region_name(const Call& call) {
  const std::string name = lower_case(trimmed(call.arguments.get<std::string>("NAME")));
  if (const Status plain = check_name_characters(name); !plain)
    return Error{"NAME " + plain.error().message};
  return call.game.region_names().find(name).value_or(name);
}

Result<std::vector<std::string>> read_owners(const Call& call) {
  const std::string list = call.arguments.find<std::string>("owner").value_or("");
  // An identity may hold commas itself.
  const bool is_one = list.starts_with("identity:") && list.find(",identity:") == std::string::npos;
  std::vector<std::string> owners;
  for (std::string_view rest = list; !rest.empty();) {
    const std::string_view word = is_one ? rest : rest.substr(0, rest.find(','));
    rest.remove_prefix(std::min(rest.size(), word.size() + 1));
    if (trimmed(word).empty()) continue;
    if (owners.size() == kMaxRegionOwners)
      return Error{fmt::format("a region may have at most {} owners", kMaxRegionOwners)};
    Result<std::string> owner = resolve_identity(call, word);
    if (!owner) return owner.error();
    if (std::ranges::count(owners, *owner) == 0) owners.push_back(*std::move(owner));
  }
  if (owners.empty() && call.arguments.find<std::string>("owner"))
    return Error{"owner names nobody; leave it out for a region with no owner"};
  return owners;
}

Result<Json> change_region(const Call& call, const Command& command, const std::string& name) {
  const Result<Outcome> outcome = perform(call, command);
  if (!outcome) return outcome.error();
  call.game.region_names().changed(name);
  return Json{{"cells", outcome->count}};
}

Cost protect_cost(const Call& call) {
  return box_read_cost(call, region_count(call)).plus(flame_search_cost(call).instructions);
}

Result<Json> protect(const Call& call) {
  const Result<std::string> name = region_name(call);
  if (!name) return name.error();
  const Result<std::vector<std::string>> owners = read_owners(call);
  if (!owners) return owners.error();
  Region region{*name, call.arguments.map().id, call.arguments.box()};
  if (!owners->empty()) {
    region.owner = owners->front();
    region.other_owners.assign(owners->begin() + 1, owners->end());
  }
  return change_region(call, command::Protect{std::move(region)}, *name);
}

Cost unprotect_cost(const Call& call) { return {region_count(call) / kRegionsPerInstruction}; }

Result<Json> unprotect(const Call& call) {
  const Result<std::string> name = region_name(call);
  if (!name) return name.error();
  return change_region(call, command::Unprotect{*name}, *name);
}

Cost regions_cost(const Call& call) { return {region_count(call) * kCostPerListedRow}; }

Result<Json> regions(const Call& call) {
  Json rows = Json::array();
  for (const auto& [name, region] : call.game.simulation().protection().regions()) {
    const auto [low, high] = region.box;
    std::vector<std::string> owners = region.other_owners;
    if (!region.owner.empty()) owners.insert(owners.begin(), region.owner);
    rows.push_back({{"name", name},
                    {"map", region.map},
                    {"box", {low.x, low.y, low.z, high.x, high.y, high.z}},
                    {"owner", region.owner.empty() ? Json() : Json(region.owner)},
                    {"owners", owners}});
  }
  return Json{{"regions", std::move(rows)}};
}

}  // namespace

std::vector<CommandSpec> region_commands() {
  return {
      {"protect", word("NAME", kText) + box_words() + options(word("owner", kText)),
       "Guards a box from fire, blasts, inflowing fluid, and all players but its owners.", protect,
       protect_cost},
      {"unprotect", word("NAME", kText), "Removes a protected region.", unprotect, unprotect_cost},
      {"regions", Parameters(), "Lists the protected regions of all maps.", regions, regions_cost,
       kReserved}};
}

}  // namespace cindertide::handler
