// Holds the fire rules and the column hash to the vectors that other languages' clients test with.
#include <gtest/gtest.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "protocol/wire/column_hash.h"
#include "sim/fire/fire_step.h"
#include "tests/support/files.h"

namespace cindertide {
namespace {

using nlohmann::json;

json vectors() {
  return json::parse(contents_of(project_path("protocol/schema/fire_vectors.json")));
}

BlockPos place(const json& list) { return {list.at(0), list.at(1), list.at(2)}; }
Box box(const json& it) { return {place(it.at("low")), place(it.at("high"))}; }

World build(const json& file, const json& scene) {
  Catalog catalog;
  for (const json& it : file.at("materials")) {
    catalog.materials.push_back({.solid = it.at("solid"),
                                 .catch_chance = it.at("catch_chance"),
                                 .burn_decay = it.at("burn_decay"),
                                 .burns_to = it.at("burns_to")});
  }
  const MapSpec map{.height = file.at("height")};
  World world(catalog, {map});
  for (const json& it : scene.at("columns")) {
    world.insert(air_column({map.id, it.at(0), it.at(1)}, map.height_chunks()));
  }
  for (const json& it : scene.at("fills")) world.fill(map.id, box(it), it.at("block"));
  for (const json& it : scene.at("slopes")) {
    world.set_slope(map.id, place(it.at("cell")), {it.at("grad_x"), it.at("grad_y")});
  }
  return world;
}

json describe(const World& world, const FireField& field, const json& scene, const json& wanted) {
  json flames = json::array();
  for (const auto& [id, fire] : field.fires()) {
    for (const auto& [chunk, list] : fire.flames) {
      for (const Flame& flame : list) {
        const BlockPos pos = chunk.block(flame.cell);
        flames.push_back({pos.x, pos.y, pos.z, raw(id), flame.intensity});
      }
    }
  }
  std::sort(flames.begin(), flames.end());
  json hashes = json::array();
  for (const json& it : scene.at("columns")) {
    hashes.push_back(column_hash(*world.find_column({MapId{}, it.at(0), it.at(1)}), field));
  }
  json state{{"step", wanted.at("step")}, {"burning", flames.size()}, {"column_hashes", hashes}};
  if (wanted.contains("flames")) state["flames"] = flames;
  return state;
}

TEST(FireVectors, GiveTheHash) {
  const json cases = vectors().at("fire_hash");
  ASSERT_FALSE(cases.empty());
  for (const json& it : cases) {
    EXPECT_EQ(fire_hash(it.at("seed"), it.at("step"), place(it.at("cell")), it.at("direction")),
              it.at("hash").get<std::uint32_t>());
  }
}

TEST(FireVectors, GiveEachScenesFlamesAndColumnHashes) {
  const json file = vectors();
  ASSERT_FALSE(file.at("scenes").empty());
  for (const json& scene : file.at("scenes")) {
    World world = build(file, scene);
    FireField field;
    for (const json& it : scene.at("fires")) {
      const FireHeader fire{it.at("seed"), {}, it.at("intensity")};
      field.declare(fire);
      field.light(fire.id, place(it.at("origin")), fire.intensity);
    }
    const auto vetoed = [&](BlockPos pos) {
      return std::ranges::any_of(scene.at("vetoed"),
                                 [&](const json& it) { return box(it).contains(pos); });
    };
    int step = 0;
    for (const json& wanted : scene.at("after")) {
      for (; step < wanted.at("step").get<int>(); ++step) {
        for (const auto& [id, fire] : field.fires()) step_fire(world, field, id, vetoed);
      }
      EXPECT_EQ(describe(world, field, scene, wanted).dump(), wanted.dump()) << scene.at("name");
    }
  }
}

}  // namespace
}  // namespace cindertide
