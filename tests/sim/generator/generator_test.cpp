#include "sim/generator/generator.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <array>
#include <map>
#include <string>

#include "sim/core/topology.h"
#include "sim/generator/survey.h"
#include "sim/generator/valley.h"
#include "sim/world/world.h"
#include "tests/support/catalog.h"

namespace cindertide {
namespace {

using testing::HasSubstr;

constexpr int kMiddle = kMaxMapSize / 2;
constexpr Box kValley{{kMiddle - 64, kMiddle - 96, 0}, {kMiddle + 95, kMiddle + 95, 255}};
// With the default seed it has a coast, lakes, woods and a mountain.
constexpr Box kCountry{{kMiddle + 128, kMiddle - 128, 0}, {kMiddle + 383, kMiddle + 383, 255}};

MapSpec demo_map(std::uint64_t seed = 1, int size = kMaxMapSize) {
  return {.size = size, .generator = GeneratorKind::kDemo, .seed = seed};
}

World generate(const MapSpec& map, const Box& area) {
  const Catalog& catalog = shipped_catalog();
  World world(catalog, {map});
  for_each_column(map.id, area.clipped(map.bounds()),
                  [&](ColumnAddress at) { world.insert(generate_column(catalog, map, at)); });
  return world;
}

template <typename Visit>
void for_each_loaded_chunk(const World& world, Visit visit) {
  for (const ColumnAddress address : world.column_addresses()) {
    for (const Chunk& chunk : world.find_column(address)->chunks) visit(chunk);
  }
}

// By name, so that reordering the catalog does not change it.
std::uint64_t digest(const World& world) {
  const auto of_name = [](const std::string& name) {
    return hash_bytes(std::as_bytes(std::span(name)));
  };
  std::vector<std::uint64_t> names;
  for (const Material& material : world.catalog().materials)
    names.push_back(of_name(material.name));
  std::uint64_t hash = 0;
  std::array<MaterialId, kChunkCells> cells{};
  for_each_loaded_chunk(world, [&](const Chunk& chunk) {
    chunk.blocks.decode(cells);
    for (const MaterialId cell : cells) hash = (hash * 31) + names[raw(cell)];
    for (const FluidLayer& layer : chunk.fluids) {
      hash = hash_bytes(std::as_bytes(std::span(layer.cells->amount)),
                        hash + of_name(world.catalog()[layer.kind].name));
    }
  });
  return hash;
}

std::string name_at(const World& world, BlockPos pos) {
  return world.catalog()[*world.block_at({}, pos)].name;
}

// Cells of fluid, other than springs, that are not full or have somewhere to go.
std::vector<BlockPos> unsettled_cells(const World& world) {
  std::vector<BlockPos> found;
  const auto check = [&](BlockPos pos, FluidTypeId kind) {
    const Face free_side = world.catalog()[kind].rises() ? Face::kDown : Face::kUp;
    bool held = world.fluid_at({}, pos).amount == kFullAmount;
    for (const Face face : kFaces) {
      const std::optional<MaterialId> block = world.block_at({}, pos + offset(face));
      if (face == free_side || !block || world.catalog()[*block].solid) continue;
      held = held && world.fluid_at({}, pos + offset(face)) == FluidCell{kind, kFullAmount};
    }
    if (!held && name_at(world, pos) != "spring") found.push_back(pos);
  };
  for_each_loaded_chunk(world, [&](const Chunk& chunk) {
    for (const FluidLayer& layer : chunk.fluids) {
      for (int row = 0; row < kChunkRows; ++row) {
        for_each_bit(layer.cells->wet[row], [&](int x) {
          check(chunk.address.block((row * kChunkEdge) + x), layer.kind);
        });
      }
    }
  });
  return found;
}

int draw(int low, int end) { return *rc::gen::resize(100, rc::gen::inRange(low, end)); }

// A change here alters every saved world that has unvisited land.
TEST(Golden, TheGeneratorMakesTheSameTerrainOnEveryBuild) {
  EXPECT_EQ(digest(generate(demo_map(), kValley)), 9844266644951531065ULL);
  EXPECT_EQ(digest(generate(demo_map(), kCountry)), 18309573772747501018ULL);
}

TEST(Generator, TheSeedChangesTheWildsButNotTheSurfaceOfTheValley) {
  const Box far{{1000, 2000, 0}, {1031, 2031, 0}};
  EXPECT_NE(digest(generate(demo_map(1), far)), digest(generate(demo_map(2), far)));
  const Box near{{kMiddle - 64, kMiddle - 64, 0}, {kMiddle + 63, kMiddle + 63, 0}};
  const World first = generate(demo_map(1), near);
  const World second = generate(demo_map(2), near);
  for (int y = near.low.y; y <= near.high.y; ++y) {
    for (int x = near.low.x; x <= near.high.x; ++x) {
      ASSERT_TRUE(first.top_block({}, x, y) == second.top_block({}, x, y)) << x << ' ' << y;
    }
  }
}

TEST(Generator, ASiteIsTheSameFromEitherColumnThatSeesIt) {
  EXPECT_TRUE(rc::check([] {
    const Box left = Box::of(ChunkAddress{{}, draw(-20, 20), draw(-20, 20), 0});
    const BlockPos step{kChunkEdge, 0, 0};
    const int seed = draw(0, 1000);
    const terrain::Survey one(seed, left);
    const terrain::Survey other(seed, {left.low + step, left.high + step});
    const auto facts = [](const terrain::Site& site) {
      return std::tuple(site.height, site.water_level, raw(site.cover), site.woods);
    };
    for (int y = left.low.y; y <= left.high.y; ++y) {
      for (int x = left.high.x - terrain::kCrownReach + 1; x <= left.high.x + terrain::kCrownReach;
           ++x) {
        RC_ASSERT(facts(one.at(x, y)) == facts(other.at(x, y)));
      }
    }
  }));
}

TEST(Generator, AllFluidStartsFullAndWalledIn) {
  EXPECT_EQ(unsettled_cells(generate(demo_map(), kValley.grown(64))).size(), 0U);
  EXPECT_TRUE(rc::check([] {
    // Around the middle of a plot, where a lake would be.
    const BlockPos corner{kMiddle + (128 * draw(-30, 30)) + 32,
                          kMiddle + (128 * draw(-30, 30)) + 32};
    const World world = generate(demo_map(draw(0, 1000)), {corner, corner + BlockPos{63, 63, 0}});
    RC_ASSERT(unsettled_cells(world).empty());
  }));
}

TEST(Generator, OnlyTheColumnOfTheSpringIsRestless) {
  const World world = generate(demo_map(), kValley);
  const BlockPos spring = terrain::kSpring + BlockPos{kMiddle, kMiddle, 0};
  EXPECT_EQ(name_at(world, spring), "spring");
  for (const ColumnAddress address : world.column_addresses()) {
    EXPECT_EQ(world.find_column(address)->restless, address == column_of({}, spring));
  }
}

TEST(Generator, TheWildsHaveEveryKindOfLandInUnderHalfAByteABlock) {
  const World world = generate(demo_map(), kCountry);
  std::map<std::string, int> seen;
  for (int y = kCountry.low.y; y <= kCountry.high.y; y += 2) {
    for (int x = kCountry.low.x; x <= kCountry.high.x; x += 2) {
      const BlockPos top = *world.top_block({}, x, y);
      const BlockPos above = top + offset(Face::kUp);
      ++seen[name_at(world, top)];
      if (world.fluid_at({}, above).amount > 0)
        ++seen[name_at(world, above) == "sea" ? "sea" : "lake"];
      if (name_at(world, {x, y, 24}) == "air") ++seen["cave"];
    }
  }
  for (const char* kind :
       {"grass", "leaves", "needles", "sand", "snow", "stone", "sea", "lake", "cave"}) {
    EXPECT_GT(seen[kind], 50) << kind;
  }
  std::int64_t bytes = 0;
  for_each_loaded_chunk(world, [&](const Chunk& chunk) {
    bytes += sizeof(Chunk) + chunk.blocks.heap_bytes() + (chunk.fluids.size() * sizeof(FluidCells));
  });
  EXPECT_LT(bytes, kCountry.cells() / 2);
}

TEST(Generator, TheSpawnIsLevelOpenDryAndFireproofOnAnyMap) {
  for (const MapSpec& map : {demo_map(1), demo_map(77, 1056), demo_map(~0ULL, 32)}) {
    const BlockPos feet = block_of(spawn_point(map));
    const World world = generate(map, Box::of(feet).grown(4));
    for (int n = 0; n < 81; ++n) {
      const BlockPos pos = feet + BlockPos{(n % 9) - 4, (n / 9) - 4, 0};
      const BlockPos top = *world.top_block({}, pos.x, pos.y);
      EXPECT_EQ(top.z, feet.z - 1);
      EXPECT_FALSE(world.catalog()[*world.block_at({}, top)].flammable());
      EXPECT_EQ(world.fluid_at({}, pos).amount, 0);
    }
  }
}

TEST(Generator, ItReachesTheCornersOfTheLargestAndLowestMap) {
  MapSpec map = demo_map();
  map.height = 128;
  for (const int corner : {0, kMaxMapSize - 1}) {
    const World world = generate(map, Box::of(BlockPos{corner, corner, 0}));
    EXPECT_GE(world.top_block({}, corner, corner)->z, terrain::kSeaBed - 1);
  }
}

TEST(Generator, AVoidMapIsAir) {
  const World world = generate({}, Box::of(BlockPos{}));
  EXPECT_FALSE(world.top_block({}, 0, 0));
  EXPECT_TRUE(check_generator({}, {}));
}

TEST(Generator, ItNamesWhatItLacks) {
  EXPECT_TRUE(check_generator(shipped_catalog(), demo_map()));
  MapSpec low = demo_map();
  low.height = 96;
  EXPECT_THAT(check_generator(shipped_catalog(), low).error().message, HasSubstr("128"));
  Catalog catalog = shipped_catalog();
  catalog.materials[raw(*catalog.find_material("snow"))].name = "ice";
  EXPECT_THAT(check_generator(catalog, demo_map()).error().message, HasSubstr("snow"));
}

}  // namespace
}  // namespace cindertide
