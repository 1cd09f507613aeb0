// Bodies among blocks that form, fluid that hurts, and protected regions.
#include <gtest/gtest.h>

#include "sim/core/topology.h"
#include "sim/physics/clearings.h"
#include "sim/physics/free_place.h"
#include "sim/physics/safe_place.h"
#include "tests/support/dice.h"
#include "tests/support/sandbox.h"
#include "tests/support/seeds.h"

namespace cindertide {
namespace {

// One column is loaded, with a floor at 4.
class Plain : public Sandbox {
 public:
  Plain() { fill({{0, 0, 0}, {31, 31, 3}}, "stone"); }

  EntityId spawn(const char* kind, Vec3 feet) {
    return apply(command::Spawn{*shipped_catalog().find_entity_kind(kind), {}, feet}).entity;
  }
  void protect(const char* name, const Box& box) { apply(command::Protect{{name, {}, box}}); }
  Body body(EntityId id) { return (*this)->physics().find(id).value(); }
  Vec3 rest_of(EntityId id) {
    EXPECT_TRUE(settle(3600));
    return body(id).position;
  }
  Vec3 respawn(EntityId id) {
    apply(command::SetHealth{id, 0});
    const Vec3 feet = rest_of(id);
    EXPECT_EQ(body(id).health, 100);
    return feet;
  }
  // As lava and water do, which takes a tick.
  void form_stone(BlockPos pos) {
    fill(Box::of(pos), "lava");
    fill(Box::of(pos + BlockPos{0, 0, 1}), "water");
  }
};

class Placing : public testing::Test, public Plain {
 protected:
  // A sealed room, with its floor at 8, over a hole for one player.
  EntityId player_under_a_vault() {
    fill({{4, 4, 4}, {10, 10, 11}}, "stone");
    fill({{5, 5, 8}, {9, 9, 10}}, "air");
    fill(kHole, "air");
    return spawn("player", kInHole);
  }

  static constexpr Box kHole{{7, 7, 4}, {7, 7, 5}};
  static constexpr Vec3 kInHole{7.5, 7.5, 4};
};
using Burial = Placing;
using Respawning = Placing;
using Shelter = Placing;

TEST_F(Burial, StoneThatFormsLiftsNobodyThroughACeilingAndDiggingFreesThem) {
  const EntityId player = player_under_a_vault();
  form_stone(kHole.low);
  EXPECT_EQ(rest_of(player), kInHole);
  EXPECT_TRUE(body(player).asleep);
  fill(Box::of(BlockPos{7, 7, 6}), "air");
  EXPECT_EQ(rest_of(player), (Vec3{7.5, 7.5, 5}));
}

TEST_F(Burial, AFillLiftsNobodyThroughACeilingThatItOverwrites) {
  const EntityId player = player_under_a_vault();
  fill({{4, 4, 4}, {10, 10, 7}}, "dirt");
  EXPECT_EQ(rest_of(player), kInHole);
}

TEST_F(Burial, AnImportLiftsABodyOnlyUnderTheOpenSky) {
  const EntityId roofed = player_under_a_vault();
  const EntityId outside = spawn("crate", {20.5, 20.5, 4});
  Stamp stamp{{substance("stone")}, {{chunk_of({}, {})}}};
  for_each_cell({{0, 0, 4}, {31, 31, 7}},
                [&](BlockPos pos) { stamp.patches[0].cells[local_of(pos).index()] = 1; });
  apply(command::Paint{std::make_shared<const Stamp>(stamp)});
  EXPECT_EQ(rest_of(roofed), kInHole);
  EXPECT_EQ(rest_of(outside), (Vec3{20.5, 20.5, 8}));
}

TEST_F(Burial, ARoomThatIsFilledAndHollowedWithinATickKeepsItsBodies) {
  const EntityId crate = spawn("crate", {20.5, 20.5, 4});
  room({{18, 18, 4}, {22, 22, 7}});
  EXPECT_EQ(rest_of(crate), (Vec3{20.5, 20.5, 4}));
}

TEST_F(Burial, NobodySlipsBetweenBlocksThatMeetAtAnEdge) {
  const EntityId player = player_under_a_vault();
  fill({{8, 8, 4}, {8, 8, 5}}, "air");
  fill(kHole, "stone");
  EXPECT_EQ(rest_of(player), kInHole);
}

TEST_F(Burial, ABodyPutInRockRisesToTheFirstRoomUnlessARegionIsInTheWay) {
  player_under_a_vault();
  EXPECT_EQ(rest_of(spawn("crate", {5.5, 5.5, 0})).z, 8);
  protect("sheet", {{4, 4, 6}, {10, 10, 6}});
  const EntityId crate = spawn("crate", {5.5, 5.5, 0});
  EXPECT_EQ(rest_of(crate).z, 0);
  apply(command::Teleport{crate, {}, {20, 20, 1}});
  EXPECT_EQ(rest_of(crate).z, 4);
}

TEST_F(Burial, ABodyMovesWithinItsOwnRegionButNotIntoTheNextUntilThatGoes) {
  fill({{4, 4, 4}, {10, 10, 9}}, "stone");
  fill({kHole.low, {8, 7, 5}}, "air");
  protect("plot", {{4, 4, 4}, {10, 10, 9}});
  protect("safe", {{8, 7, 4}, {8, 7, 5}});
  const EntityId player = spawn("player", kInHole);
  fill(kHole, "stone");
  EXPECT_EQ(rest_of(player), kInHole);
  apply(command::Unprotect{"safe"});
  EXPECT_EQ(rest_of(player), (Vec3{8.3, 7.5, 4}));
}

// The cells that a point can reach from `start`, through faces of open cells outside `region`.
HashSet<BlockPos> open_to(const World& world, BlockPos start, const Box& region) {
  HashSet<BlockPos> seen{start};
  for (std::vector<BlockPos> edge{start}; !edge.empty();) {
    const BlockPos from = edge.back();
    edge.pop_back();
    for (const Face face : kFaces) {
      const BlockPos pos = from + offset(face);
      if (world.block_at({}, pos) == kAir && !region.contains(pos) && seen.insert(pos).second) {
        edge.push_back(pos);
      }
    }
  }
  return seen;
}

TEST(RandomBurials, MoveABodyOnlyWhereItCouldHaveGoneBefore) {
  constexpr Box kMaze{{8, 8, 4}, {14, 14, 10}};
  int freed = 0, buried = 0;
  for (const int seed : seeds(400)) {
    SCOPED_TRACE(seed);
    Dice dice(seed);
    Plain plain;
    plain.room(kMaze);
    for (int i = 0; i < 60; ++i) plain.fill(dice.box_in(kMaze, 2), "stone");
    const BlockPos start = dice.cell_in({{9, 9, 4}, {13, 13, 7}});
    const Box hole{start, start + BlockPos{0, 0, 1}};
    const Box region = dice.box_in(kMaze, 6);
    if (!region.clipped(hole).empty()) continue;
    plain.fill(hole, "air");
    plain.protect("vault", region);
    const HashSet<BlockPos> open = open_to(plain->world(), start, region);
    const Vec3 feet = centre_of(start) - Vec3{0, 0, 0.5};
    const EntityId id = plain.spawn(seed % 2 == 0 ? "player" : "crate", feet);
    plain.fill(Box::between(start, dice.cell_in(hole.grown(2))), "dirt");
    plain.tick();
    const Body body = plain.body(id);
    const Shape shape = Shape::of(shipped_catalog()[body.kind]);
    // It has also fallen for a tick.
    ASSERT_TRUE(open.contains(block_of(body.position + Vec3{0, 0, 0.1})));
    ++(is_buried(plain->world(), {}, shape, body.position) ? buried : freed);
  }
  EXPECT_GT(freed, 20);
  EXPECT_GT(buried, 20);
}

TEST_F(Respawning, LavaAtHomeKillsOnceAndHomeServesAgainWhenItIsGone) {
  const Box pool{{12, 12, 3}, {18, 18, 3}};
  const EntityId player = spawn("player", {15.5, 15.5, 4});
  fill(pool, "lava");
  EXPECT_EQ(length(rest_of(player) - Vec3{15.5, 15.5, 4}), 5);
  EXPECT_EQ(body(player).health, 100);
  fill(pool, "stone");
  EXPECT_EQ(respawn(player), (Vec3{15.5, 15.5, 4}));
}

TEST_F(Respawning, AvoidsFlamesAndPrefersThePitsRimToItsBottom) {
  fill({{0, 0, 4}, {31, 31, 23}}, "stone");
  fill(Box::of(BlockPos{15, 15, 23}), "wood");
  const EntityId player = spawn("player", {15.5, 15.5, 24});
  ignite({15, 15, 23}, 1);
  EXPECT_NE(respawn(player), (Vec3{15.5, 15.5, 24}));
  fill({{14, 14, 4}, {16, 16, 23}}, "air");
  EXPECT_EQ(respawn(player).z, 24);
}

TEST_F(Respawning, TakesTheFarEndOfItsOwnHallBeforeARegionOrTheFarSideOfAWall) {
  room({{5, 5, 4}, {25, 5, 6}});
  const EntityId player = spawn("player", {9.5, 5.5, 4});
  fill({{8, 5, 3}, {22, 5, 3}}, "lava");
  protect("shop", {{5, 5, 4}, {7, 5, 6}});
  EXPECT_EQ(respawn(player), (Vec3{24.5, 5.5, 4}));
}

TEST_F(Respawning, FromAFilledOrFloodedHoleTakesOpenGroundAndNoSealedRoom) {
  const EntityId player = player_under_a_vault();
  for (const char* filling : {"lava", "stone"}) {
    fill(kHole, filling);
    EXPECT_EQ(respawn(player), (Vec3{7.5, 3.5, 4})) << filling;
  }
}

TEST_F(Respawning, WithNoSafePlaceGivesImmunityUntilTheBodyStandsClear) {
  const Box sea{{0, 0, 4}, {31, 31, 6}};
  const EntityId player = spawn("player", {15.5, 15.5, 4});
  fill(sea, "lava");
  EXPECT_GT(respawn(player).z, 6);
  fill(sea, "air");
  EXPECT_EQ(rest_of(player).z, 4);
  fill(sea, "lava");
  tick(10);
  EXPECT_LT(body(player).health, 100);
}

TEST_F(Respawning, ChoosesItsPlaceWhenTheLandAtHomeLoads) {
  const EntityId player = spawn("player", {15.5, 15.5, 4});
  apply(command::Teleport{player, {}, {500, 500, 0}});
  fill({{12, 12, 3}, {18, 18, 3}}, "lava");
  apply(command::Unload{{}, {}});
  respawn(player);
  apply(command::Load{{}, {}});
  tick(60);
  EXPECT_EQ(body(player).health, 100);
}

TEST_F(Respawning, SearchesOnceForACrowdUntilTheWorldChangesNearby) {
  fill({{12, 12, 3}, {18, 18, 3}}, "lava");
  int reads = 0;
  const Environment environment{(*this)->world(), [&](MapId, BlockPos) { return ++reads < 0; }};
  const EntityKind& kind = shipped_catalog()[*shipped_catalog().find_entity_kind("player")];
  SafeHomes homes;
  const auto searches = [&] {
    reads = 0;
    EXPECT_TRUE(homes.find(environment, {}, kind, {15.5, 15.5, 4}, kOpenSky));
    return reads > 0;
  };
  EXPECT_TRUE(searches());
  homes.world_changed({}, Box::of(BlockPos{500, 15, 4}));
  EXPECT_FALSE(searches());
  homes.world_changed({}, Box::of(BlockPos{70, 15, 90}));
  EXPECT_TRUE(searches());
}

// A simulation that was restored has kept no answer.
TEST(RandomRespawns, EndWhereAFreshSearchDoes) {
  Dice dice(7);
  Plain plain;
  const Vec3 home{15.5, 15.5, 4};
  const Box near{{10, 10, 3}, {21, 21, 4}};
  const EntityId player = plain.spawn("player", home);
  int displaced = 0;
  for (int round = 0; round < 300; ++round) {
    if (round % 30 == 0) {
      plain.fill(near, "air");
      plain.fill({near.low, {21, 21, 3}}, "wood");
      plain.fill({{14, 14, 0}, {16, 16, 3}}, "air");
      plain.fill({{14, 14, 0}, {16, 16, 0}}, "lava");
    }
    const BlockPos cell = dice.cell_in({{12, 12, 3}, {18, 18, 3}});
    const std::array<Command, 6> changes{
        command::Fill{{}, dice.box_in(near, 3), Plain::substance(dice.one_in(2) ? "oil" : "wood")},
        command::Ignite{{}, 13, 15, 3},
        command::Ignite{{}, cell.x, cell.y, 3},
        command::Extinguish{{}, near},
        command::Protect{{"shop", {}, dice.box_in(near, 6)}},
        command::Unprotect{"shop"}};
    std::ignore = plain->apply(changes.at(dice.between(0, 5)));
    if (dice.one_in(4)) plain.tick(dice.between(1, 20));
    Sandbox fresh;
    fresh.restore_from(plain);
    plain.apply(command::SetHealth{player, 0});
    fresh.apply(command::SetHealth{player, 0});
    ASSERT_EQ(plain.body(player).position, fresh->physics().find(player).value().position) << round;
    displaced += plain.body(player).position != home ? 1 : 0;
  }
  EXPECT_GT(displaced, 100);
}

TEST_F(Respawning, TheWorkOfASearchDoesNotDependOnWhatOnceWasInTheSky) {
  const Environment environment{(*this)->world()};
  const auto work = [&] {
    ClearingReader reader(environment, {}, {});
    reader.over(Box::of(BlockPos{5, 5, 0}));
    return reader.work();
  };
  const std::int64_t before = work();
  fill(Box::of(BlockPos{9, 9, 80}), "water");
  fill(Box::of(BlockPos{9, 9, 80}), "air");
  EXPECT_EQ(work(), before);
}

TEST_F(Shelter, ARegionKeepsOutTheHarmAndTheLiftOfLavaButNotOfItsOwn) {
  protect("plot", {{4, 4, 4}, {9, 9, 5}});
  const EntityId inside = spawn("player", {9.99, 7.5, 4});
  const EntityId outside = spawn("player", {10.01, 7.5, 4});
  fill({{10, 0, 4}, {31, 31, 9}}, "lava");
  tick(120);
  EXPECT_EQ(body(inside).health, 100);
  EXPECT_EQ(body(inside).position, (Vec3{9.99, 7.5, 4}));
  EXPECT_LT(body(outside).health, 100);
  fill(Box::of(BlockPos{9, 7, 4}), "lava");
  tick();
  EXPECT_LT(body(inside).health, 100);
}

TEST_F(Shelter, ARegionKeepsOutFlamesAndBlastsForAsLongAsItStands) {
  fill(Box::of(BlockPos{7, 7, 3}), "wood");
  const EntityId player = spawn("player", kInHole);
  protect("plot", {{4, 4, 4}, {7, 9, 9}});
  ignite({7, 7, 3}, 1);
  tick(10);
  fill(Box::of(BlockPos{8, 7, 8}), "gas");
  ignite({8, 7, 8}, 2);
  tick(10);
  EXPECT_EQ(body(player).health, 100);
  EXPECT_EQ(body(player).position, kInHole);
  apply(command::Unprotect{"plot"});
  tick();
  EXPECT_LT(body(player).health, 100);
}

}  // namespace
}  // namespace cindertide
