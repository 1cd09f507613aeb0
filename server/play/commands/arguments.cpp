#include "server/play/commands/arguments.h"

#include <algorithm>

#include "server/base/text.h"
#include "server/config/reader/fields.h"

namespace cindertide {
namespace {

constexpr std::string_view kMapOption = "map";

struct Binding {
  const Parameter* parameter = nullptr;
  std::string_view text;
};

std::string_view placeholder_of(ValueType type) {
  switch (type) {
    case ValueType::kNumber:
      return "F";
    case ValueType::kSubstance:
      return "MATERIAL";
    case ValueType::kPath:
      return "FILE";
    case ValueType::kText:
      return "TEXT";
    default:
      return "N";
  }
}

// Its map= then names a map of another server.
bool has_own_map(const Signature& signature) {
  return std::ranges::count(signature.parameters, kMapOption, &Parameter::name) > 0;
}

Result<const MapSpec*> choose_map(std::span<const Word> words, const World& world) {
  const auto names_map = [](const Word& word) { return equal_ignoring_case(word.key, kMapOption); };
  const auto word = std::ranges::find_if(words, names_map);
  if (word == words.end()) return world.find_map(MapId{});
  if (std::ranges::count_if(words, names_map) > 1) return Error{"map= is given twice"};
  const auto id = parse_integer(word->text);
  for (const MapSpec& map : world.maps()) {
    if (id == raw(map.id) || equal_ignoring_case(word->text, map.name)) return &map;
  }
  return Error{"there is no map " + in_quotes(word->text) +
               suggestion(word->text, names_of(world.maps()))};
}

Status bind_option(const Signature& signature, const Word& word, std::vector<Binding>& bindings) {
  std::vector<std::string_view> known{kMapOption};
  for (const Parameter& parameter : signature.parameters) {
    if (parameter.presence != Presence::kOption) continue;
    known.push_back(parameter.name);
    if (!equal_ignoring_case(word.key, parameter.name)) continue;
    if (std::ranges::count(bindings, &parameter, &Binding::parameter) > 0) {
      return Error{std::string(parameter.name) + "= is given twice"};
    }
    bindings.push_back({&parameter, word.text});
    return Ok{};
  }
  return Error{"unknown option " + in_quotes(word.key) + suggestion(word.key, known)};
}

Error misuse(const Signature& signature, const std::string& problem) {
  const bool has_path =
      std::ranges::count(signature.parameters, ValueType::kPath, &Parameter::type) > 0;
  return {problem + "; usage: " + usage_of(signature) +
          (has_path ? ", with quotes around a FILE that holds a space or #" : "")};
}

Result<std::vector<Binding>> bind_words(const Signature& signature, std::span<const Word> words) {
  std::vector<Binding> bindings;
  auto next = signature.parameters.begin();
  const auto end = std::ranges::find(signature.parameters, Presence::kOption, &Parameter::presence);
  for (const Word& word : words) {
    if (word.key.empty()) {
      if (next == end) return misuse(signature, in_quotes(word.text) + " is one word too many");
      bindings.push_back({&*next++, word.text});
    } else if (!equal_ignoring_case(word.key, kMapOption) || has_own_map(signature)) {
      if (const Status bound = bind_option(signature, word, bindings); !bound) return bound.error();
    }
  }
  if (next != end && next->presence == Presence::kRequired) {
    return misuse(signature, "too few words to reach " + std::string(next->name));
  }
  return bindings;
}

// Reads a word as the config reads a value, so that both accept and refuse the same things.
class ValueReader {
 public:
  using Read = Result<Arguments::Value>;

  ValueReader(const Catalog& catalog, const MapSpec& map, const std::filesystem::path& folder)
      : catalog_(catalog), map_(map), folder_(folder) {}

  Read read(const Parameter& parameter, std::string_view text) const {
    const ConfigEntry entry{std::string(parameter.name), std::string(text)};
    if (text.empty()) return entry.error("is empty");
    switch (parameter.type) {
      case ValueType::kInteger:
        return value_of(read_integer(entry, parameter.least, parameter.most));
      case ValueType::kNumber:
        return value_of(read_number(entry, static_cast<double>(parameter.least),
                                    static_cast<double>(parameter.most)));
      case ValueType::kAcross:
        return coordinate(entry, text, map_.size);
      case ValueType::kUp:
        return coordinate(entry, text, map_.height);
      case ValueType::kSubstance:
        return substance(entry, text);
      case ValueType::kFluid:
        return value_of<FluidTypeId>(read_choice(entry, names_of(catalog_.fluids)));
      case ValueType::kEntityKind:
        return value_of<EntityKindId>(read_choice(entry, names_of(catalog_.entity_kinds)));
      case ValueType::kPath:
        return Arguments::Value(folder_ / text);
      case ValueType::kText:
      case ValueType::kProse:
        break;
    }
    return Arguments::Value(std::string(text));
  }

 private:
  template <typename As = void, typename T>
  static Read value_of(const Result<T>& read) {
    if (!read) return read.error();
    return Arguments::Value(static_cast<std::conditional_t<std::is_void_v<As>, T, As>>(*read));
  }

  static Read coordinate(const ConfigEntry& entry, std::string_view text, int extent) {
    const auto number = parse_number(text);
    if (number && (*number < 0 || *number >= extent)) {
      return entry.error("is off the map: " + in_quotes(text) + " is not from 0 to " +
                         std::to_string(extent - 1));
    }
    return value_of(read_integer(entry, 0, extent - 1));
  }

  Read substance(const ConfigEntry& entry, std::string_view text) const {
    if (const auto found = catalog_.find_substance(lower_case(text)))
      return Arguments::Value(*found);
    std::vector<std::string_view> names = names_of(catalog_.materials);
    for (const FluidType& fluid : catalog_.fluids) names.emplace_back(fluid.name);
    return entry.error("cannot be " + in_quotes(text) + ", which is no material or fluid" +
                       suggestion(text, names));
  }

  const Catalog& catalog_;
  const MapSpec& map_;
  const std::filesystem::path& folder_;
};

}  // namespace

std::string usage_of(const Signature& signature) {
  std::string usage(signature.name);
  for (const Parameter& parameter : signature.parameters) {
    const bool required = parameter.presence == Presence::kRequired;
    usage.append(required ? " " : " [").append(parameter.name);
    if (parameter.presence == Presence::kOption) {
      usage.append("=").append(placeholder_of(parameter.type));
    }
    if (!required) usage += ']';
  }
  return usage;
}

Result<Arguments> Arguments::parse(const Signature& signature, std::span<const Word> words,
                                   const World& world, const std::filesystem::path& folder) {
  const auto bindings = bind_words(signature, words);
  if (!bindings) return bindings.error();
  const auto map = choose_map(has_own_map(signature) ? words.first(0) : words, world);
  if (!map) return map.error();

  Arguments arguments;
  arguments.map_ = *map;
  const ValueReader reader(world.catalog(), **map, folder);
  for (const auto& [parameter, text] : *bindings) {
    auto value = reader.read(*parameter, text);
    if (!value) return value.error();
    arguments.values_.emplace_back(parameter->name, *std::move(value));
  }
  return arguments;
}

Status Arguments::check_form(const Signature& signature, std::span<const Word> words,
                             const World& world) {
  const auto bindings = bind_words(signature, words);
  if (!bindings) return bindings.error();
  const auto map = choose_map(has_own_map(signature) ? words.first(0) : words, world);
  if (!map) return map.error();

  const std::filesystem::path folder;
  const ValueReader reader(world.catalog(), **map, folder);
  for (const auto& [parameter, text] : *bindings) {
    const bool is_coordinate =
        parameter->type == ValueType::kAcross || parameter->type == ValueType::kUp;
    if (is_coordinate && parse_integer(text)) continue;
    if (const auto value = reader.read(*parameter, text); !value) return value.error();
  }
  return Ok{};
}

Box Arguments::box() const {
  return Box::between({integer("X0"), integer("Y0"), find_integer("Z0").value_or(0)},
                      {integer("X1"), integer("Y1"), find_integer("Z1").value_or(0)});
}

}  // namespace cindertide
