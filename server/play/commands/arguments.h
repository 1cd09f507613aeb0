// What a command takes, as data; and the words of one call, checked against that.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "server/play/commands/words.h"
#include "sim/core/coords.h"
#include "sim/world/world.h"

namespace cindertide {

enum class ValueType : std::uint8_t {
  kInteger,    // from `least` to `most`
  kNumber,     // from `least` to `most`
  kAcross,     // the x or y of a block on the map
  kUp,         // the z of a block on the map
  kSubstance,  // a material or a fluid
  kFluid,
  kEntityKind,
  kPath,
  kText,
  kProse,  // the rest of the line as it is typed, so it comes last, and the command has no options
};

// Optional words come after the required ones. An option is written NAME=VALUE, anywhere.
enum class Presence : std::uint8_t { kRequired, kOptional, kOption };

// The range of a value whose real limit is checked where it is used.
inline constexpr std::int64_t kAnySize = 1'000'000;

struct Parameter {
  // In capitals, or for an option in lower case.
  std::string_view name;
  ValueType type = ValueType::kText;
  Presence presence = Presence::kRequired;
  std::int64_t least = 0, most = 0;
};

struct Signature {
  std::string_view name;
  std::vector<Parameter> parameters;
};

// Such as "ignite X Y [Z] [seed=N]".
std::string usage_of(const Signature& signature);

class Arguments {
 public:
  using Value = std::variant<std::int64_t, double, Substance, FluidTypeId, EntityKindId,
                             std::filesystem::path, std::string>;

  // `words` follow the command's name. Every command takes the option map=.
  static Result<Arguments> parse(const Signature& signature, std::span<const Word> words,
                                 const World& world, const std::filesystem::path& folder);

  // Fails as parse does, but for a block that is off the map, which a script may well compute.
  static Status check_form(const Signature& signature, std::span<const Word> words,
                           const World& world);

  const MapSpec& map() const { return *map_; }

  // T is the type in Value that the parameter is read as.
  template <typename T>
  std::optional<T> find(std::string_view name) const {
    for (const auto& [key, value] : values_) {
      if (key == name) return std::get<T>(value);
    }
    return std::nullopt;
  }
  template <typename T>
  T get(std::string_view name) const {
    return find<T>(name).value();
  }

  // The parameter's range must fit T, which may be an id.
  template <typename T = int>
  std::optional<T> find_integer(std::string_view name) const {
    const auto value = find<std::int64_t>(name);
    return value ? std::optional(static_cast<T>(*value)) : std::nullopt;
  }
  template <typename T = int>
  T integer(std::string_view name) const {
    return find_integer<T>(name).value();
  }

  // From X, Y and Z.
  BlockPos block() const { return {integer("X"), integer("Y"), integer("Z")}; }
  // From X0 to Z1. An area is a box at z = 0.
  Box box() const;

 private:
  const MapSpec* map_ = nullptr;
  std::vector<std::pair<std::string_view, Value>> values_;
};

}  // namespace cindertide
