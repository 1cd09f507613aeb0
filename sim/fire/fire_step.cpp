#include "sim/fire/fire_step.h"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "sim/core/topology.h"

namespace cindertide {
namespace {

// A weaker flame lights nothing.
constexpr int kSpreadThreshold = 64;

// From a flame to what it may light: the six faces, then the four sides one block down, and up.
constexpr std::array<BlockPos, 14> kDirections = [] {
  std::array<BlockPos, 14> directions{};
  auto* next = directions.data();
  for (const Face face : kFaces) *next++ = offset(face);
  for (const Face level : {Face::kDown, Face::kUp}) {
    for (const Face side : kSideFaces) *next++ = offset(side) + offset(level);
  }
  return directions;
}();

constexpr std::uint32_t kClimbFactor = 4;
// A young fire spreads harder, or one in a few hundred would die where it was lit.
constexpr std::uint32_t kKindlingSteps = 4;
constexpr std::uint32_t kKindlingFactor = 3;
// Each cell has a dryness of its own for each fire, from 96/128 to 159/128.
constexpr std::uint32_t kDrynessDirection = kDirections.size();
constexpr std::uint32_t kLeastDryness = 96;
constexpr std::uint32_t kDrynessRange = 64;
constexpr std::uint32_t kDrynessScale = 128;

constexpr std::uint32_t mix32(std::uint32_t value) {
  value = (value ^ (value >> 16U)) * 0x7FEB352DU;
  value = (value ^ (value >> 15U)) * 0x846CA68BU;
  return value ^ (value >> 16U);
}

// fire_hash, for one seed and step.
class StepHash {
 public:
  StepHash(std::uint32_t seed, std::uint32_t step) : start_(mix32(mix32(seed) + step)) {}

  std::uint32_t operator()(BlockPos cell, std::uint32_t direction) const {
    const auto x = static_cast<std::uint32_t>(cell.x);
    const auto y = static_cast<std::uint32_t>(cell.y);
    const auto z = static_cast<std::uint32_t>(cell.z);
    return mix32(mix32(start_ ^ (x | (y << 16U))) ^ (z | (direction << 16U)));
  }

 private:
  std::uint32_t start_;
};

// Decides the sparks of a fire's next step.
class Luck {
 public:
  explicit Luck(const FireHeader& fire)
      : dryness_(raw(fire.id), 0),
        roll_(raw(fire.id), fire.step + 1),
        factor_(fire.step + 1 <= kKindlingSteps ? kKindlingFactor : 1) {}

  bool catches(std::uint32_t catch_chance, BlockPos cell, std::uint32_t direction) const {
    const std::uint32_t dryness =
        kLeastDryness + (dryness_(cell, kDrynessDirection) % kDrynessRange);
    const std::uint32_t chance = catch_chance * dryness / kDrynessScale * factor_ *
                                 (direction == raw(Face::kUp) ? kClimbFactor : 1);
    return roll_(cell, direction) % kChanceScale < chance;
  }

 private:
  StepHash dryness_;
  StepHash roll_;
  std::uint32_t factor_;
};

// What a chunk and those around it offer to a fire. Each is looked up when first needed.
class Fuel {
 public:
  Fuel(const World& world, const FireField& field, ChunkAddress middle)
      : world_(world), field_(field), middle_(middle) {}

  // False only if `directions` would give none. Most flames are behind the front.
  bool may_reach(LocalPos cell) {
    if (!has_bit(front_layers_, cell.z)) [[unlikely]]
      find_front(cell.z);
    return has_bit(front_[cell.row()], cell.x);
  }

  // A bit for each direction in which a cell of the middle chunk has unlit fuel.
  std::uint32_t directions(LocalPos cell) {
    if (inner(cell.x) && inner(cell.y) && inner(cell.z)) {
      const Part own = part({});
      return gather([&](BlockPos step) {
        return own.unlit(cell.row() + (step.z * kChunkEdge) + step.y) >> (cell.x + step.x);
      });
    }
    return gather([&](BlockPos step) {
      const BlockPos next = BlockPos{cell.x, cell.y, cell.z} + step;
      return part(next).unlit(local_of(next).row()) >> local_of(next).x;
    });
  }

  // Of a cell that `directions` found.
  std::uint32_t catch_chance(BlockPos pos) {
    const Chunk& chunk = *part(pos - middle_.origin()).chunk;
    return world_.catalog()[chunk.blocks.at(local_of(pos).index())].catch_chance;
  }

 private:
  struct Part {
    const Chunk* chunk = nullptr;
    // Null until the chunk is looked up.
    const CellBits* fuel = nullptr;
    const CellBits* burning = nullptr;

    std::uint32_t unlit(int row) const { return (*fuel)[row] & ~(*burning)[row]; }
  };

  static bool inner(int along) { return along > 0 && along < kChunkLast; }

  // Fills in one layer of `front_`. Every cell on the chunk's border is marked, unread.
  void find_front(int z) {
    front_layers_ |= bit(z);
    const int first = z * kChunkEdge;
    std::fill_n(&front_[first], kChunkEdge, ~0U);
    if (!inner(z)) return;
    const Part own = part({});
    std::array<std::uint32_t, kChunkEdge> unlit;
    for (int y = 0, row = first; y < kChunkEdge; ++y, ++row) {
      unlit[y] = own.unlit(row - kChunkEdge) | own.unlit(row) | own.unlit(row + kChunkEdge);
    }
    for (int y = 1; y < kChunkLast; ++y) {
      front_[first + y] = unlit[y - 1] | unlit[y] | unlit[y + 1] | (unlit[y] << 1U) |
                          (unlit[y] >> 1U) | bit(0) | bit(kChunkLast);
    }
  }

  // Unrolled, so that each direction is a constant.
  template <typename Read>
  static std::uint32_t gather(Read read) {
    std::uint32_t found = 0;
#pragma GCC unroll 14
    for (std::uint32_t direction = 0; direction < kDirections.size(); ++direction) {
      found |= (read(kDirections[direction]) & 1U) << direction;
    }
    return found;
  }

  // For a cell measured from the middle chunk's origin.
  [[gnu::always_inline]] const Part& part(BlockPos from_origin) {
    const ChunkAddress step = chunk_of({}, from_origin);
    Part& found = parts_[(step.x + 1) + (3 * (step.y + 1)) + (9 * (step.z + 1))];
    if (found.fuel == nullptr) [[unlikely]]
      found = look_up(chunk_of(middle_.map, middle_.origin() + from_origin));
    return found;
  }

  [[gnu::noinline]] Part look_up(ChunkAddress address) const {
    const Chunk* chunk = world_.find_chunk(address);
    const CellBits* burning = field_.burning_bits(address);
    return {chunk, chunk == nullptr ? &kNoCells : &chunk->blocks.fuel(),
            burning == nullptr ? &kNoCells : burning};
  }

  const World& world_;
  const FireField& field_;
  ChunkAddress middle_;
  std::array<Part, 27> parts_{};
  // The cells that may have unlit fuel in reach. It is valid only in the layers of `front_layers_`.
  CellBits front_;
  std::uint32_t front_layers_ = 0;
};

// One flame's success in lighting one cell.
struct Spark {
  BlockPos cell;
  // A bit for the side whose column it came from, or kFromOwnColumn.
  std::uint8_t from = 0;
};
constexpr std::uint8_t kFromOwnColumn = 0x80;

std::uint8_t spark_origin(ColumnAddress flame, ColumnAddress lit) {
  for (const Face side : kSideFaces) {
    if (neighbor(lit, side) == flame) return static_cast<std::uint8_t>(bit(raw(side)));
  }
  return kFromOwnColumn;
}

// A flame, and the directions that it has yet to try.
struct Reach {
  std::uint16_t cell;
  std::uint16_t directions;

  int next_direction() const { return std::countr_zero(directions); }
  BlockPos next_cell(ChunkAddress chunk) const {
    return chunk.block(cell) + kDirections[next_direction()];
  }
};

// A list that is filtered with no branch, since a processor cannot predict a random test.
class Shortlist {
 public:
  static constexpr std::size_t kCapacity = 128;

  void add_if(bool wanted, Reach reach) {
    items_[size_] = reach;
    size_ += static_cast<std::size_t>(wanted);
  }
  bool empty() const { return size_ == 0; }
  // Each may be added again as it is read.
  std::span<const Reach> take() { return std::span(items_).first(std::exchange(size_, 0)); }

 private:
  std::array<Reach, kCapacity> items_;
  std::size_t size_ = 0;
};

void throw_sparks(const World& world, const FireField& field, const FireHeader& fire,
                  ChunkAddress chunk, std::span<const Flame> flames, std::vector<Spark>& sparks) {
  Fuel fuel(world, field, chunk);
  const Luck luck(fire);
  Shortlist trying;
  Shortlist caught;
  while (!flames.empty()) {
    const std::span batch = flames.first(std::min(flames.size(), Shortlist::kCapacity));
    flames = flames.subspan(batch.size());
    for (const Flame& flame : batch) {
      if (flame.intensity < kSpreadThreshold) continue;
      trying.add_if(fuel.may_reach(LocalPos::from_index(flame.cell)), {flame.cell, 0});
    }
    for (Reach reach : trying.take()) {
      reach.directions =
          static_cast<std::uint16_t>(fuel.directions(LocalPos::from_index(reach.cell)));
      trying.add_if(reach.directions != 0, reach);
    }
    while (!trying.empty()) {
      for (Reach reach : trying.take()) {
        const BlockPos cell = reach.next_cell(chunk);
        caught.add_if(luck.catches(fuel.catch_chance(cell), cell, reach.next_direction()), reach);
        reach.directions &= reach.directions - 1;
        trying.add_if(reach.directions != 0, reach);
      }
      for (const Reach reach : caught.take()) {
        const BlockPos cell = reach.next_cell(chunk);
        sparks.push_back({cell, spark_origin(chunk.column(), column_of(fire.map, cell))});
      }
    }
  }
}

void sort_out_sparks(std::vector<Spark>& sparks, const FireVeto& veto, FireStep& result) {
  std::ranges::sort(sparks, {}, &Spark::cell);
  result.lit.reserve(sparks.size());
  for (auto next = sparks.begin(); next != sparks.end();) {
    Spark spark = *next;
    for (; next != sparks.end() && next->cell == spark.cell; ++next) spark.from |= next->from;
    if (veto && veto(spark.cell)) {
      result.vetoed.push_back(spark.cell);
      continue;
    }
    result.lit.push_back(spark.cell);
    if ((spark.from & kFromOwnColumn) == 0) {
      result.border_ignitions.push_back({spark.cell, spark.from});
    }
  }
}

// A flame on what cannot burn is feeding on fluid, and lasts until the server puts it out.
void age_flames(World& world, FireField& field, FireId id) {
  field.advance(id, [&](ChunkAddress address, std::span<Flame> flames) {
    const Chunk* chunk = world.find_chunk(address);
    if (chunk == nullptr) return false;
    for (Flame& flame : flames) {
      const Material& fuel = world.catalog()[chunk->blocks.at(flame.cell)];
      flame.intensity -= std::min(flame.intensity, fuel.burn_decay);
      if (flame.intensity == 0) {
        world.fill(address.map, Box::of(address.block(flame.cell)), fuel.burns_to);
      }
    }
    return true;
  });
}

}  // namespace

std::uint32_t fire_hash(std::uint32_t seed, std::uint32_t step, BlockPos cell,
                        std::uint32_t direction) {
  return StepHash(seed, step)(cell, direction);
}

FireStep step_fire(World& world, FireField& field, FireId id, const FireVeto& veto) {
  const FireState& fire = field.fires().at(id);
  FireStep result;
  std::vector<Spark> sparks;
  constexpr std::size_t kUsualSparks = 64;
  sparks.reserve(kUsualSparks);
  for (const auto& [chunk, flames] : fire.flames) {
    if (world.find_chunk(chunk) == nullptr) continue;
    if (result.columns.empty() || result.columns.back() != chunk.column()) {
      result.columns.push_back(chunk.column());
    }
    throw_sparks(world, field, fire.header, chunk, flames, sparks);
  }
  sort_out_sparks(sparks, veto, result);
  age_flames(world, field, id);
  for (const BlockPos cell : result.lit) field.light(id, cell, fire.header.intensity);
  return result;
}

ComputedFire compute_fire_state(const World& terrain, MapId map, BlockPos origin,
                                std::uint32_t seed, std::uint32_t step, std::uint8_t intensity) {
  ComputedFire result;
  const std::optional<MaterialId> fuel = terrain.block_at(map, origin);
  if (!fuel || !terrain.catalog()[*fuel].flammable() || intensity == 0) return result;

  World world(terrain.catalog(), terrain.maps());
  for (const ColumnAddress address : terrain.column_addresses()) {
    if (address.map == map) world.insert(*terrain.find_column(address));
  }
  world.listen([&](const Chunk& chunk, const LocalBox& box) {
    result.burnt.push_back(chunk.address.block(box.low));
  });
  const FireId id{seed};
  FireField field;
  field.declare({id, map, intensity}, origin);
  field.light(id, origin, intensity);
  for (std::uint32_t taken = 0; taken < step && field.burning_cells() > 0; ++taken) {
    step_fire(world, field, id);
  }

  for (const auto& [chunk, flames] : field.find(id)->flames) {
    for (const Flame& flame : flames) {
      result.flames.emplace_back(chunk.block(flame.cell), flame.intensity);
    }
  }
  std::ranges::sort(result.flames);
  std::ranges::sort(result.burnt);
  return result;
}

}  // namespace cindertide
