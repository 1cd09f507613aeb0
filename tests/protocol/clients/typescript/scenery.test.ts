// The page's meshing, aiming and routes, with no browser.
import assert from "node:assert/strict";
import { test } from "node:test";
import { meshBlocks } from "@page/mesh/blocks.js";
import { meshFluids } from "@page/mesh/fluids.js";
import { paletteOf } from "@page/mesh/palette.js";
import { type Quads, SUBSTEPS } from "@page/mesh/quads.js";
import { sampleChunk } from "@page/mesh/sample.js";
import { aim, firstHit } from "@page/play/aim.js";
import { islandAround } from "@page/play/island.js";
import { findRoute } from "@page/play/route.js";
import { forEachCell, type Vec3, vec3 } from "@client/vec3.js";
import { fluidType, HandMap, LAVA, PLAIN, STONE, WATER } from "./support/maps.js";

const palette = paletteOf(PLAIN);
const box = (...corners: number[]) => ({ low: corners.slice(0, 3), high: corners.slice(-3) });
const floor = () =>
  new HandMap(
    PLAIN,
    [
      [0, 0],
      [1, 0],
    ],
    64,
  ).fill(box(0, 0, 0, 63, 31, 0), STONE);

function verticesOf({ position, normal }: Quads) {
  return Array.from({ length: position.length / 4 }, (_, i) => {
    const [x, y, z, rise] = Array.from(position.subarray(4 * i, 4 * i + 4), (it) => it / SUBSTEPS);
    return { x, y, z, rise, up: normal[4 * i + 2] > 0, shade: normal[4 * i + 3] / 127 };
  });
}

test("the chunks' meshes have one face for each side of a block that meets held air", () => {
  const map = floor();
  let seed = 1;
  const all = { low: vec3(0, 0, 0), high: vec3(63, 31, 63) };
  forEachCell(all, (x, y, z) => {
    if ((seed = (seed * 48271) % 2147483647) % 9 === 0) map.fill(box(x, y, z), STONE);
  });
  let faces = 0;
  forEachCell(all, (x, y, z) => {
    const sides = [-1, 1].flatMap((d) => [
      map.blockAt(x + d, y, z),
      map.blockAt(x, y + d, z),
      map.blockAt(x, y, z + d),
    ]);
    if (map.isSolid(x, y, z))
      faces += sides.filter((block) => block === 0).length + Number(z === 63);
  });
  forEachCell({ low: all.low, high: vec3(1, 0, 1) }, (x, y, z) => {
    faces -= meshBlocks(sampleChunk(map, vec3(x, y, z)), palette).index.length / 6;
  });
  assert.equal(faces, 0);
});

test("a floor is darker at the foot of a wall, also of one in the next chunk", () => {
  const map = floor().fill(box(32, 0, 1, 32, 31, 3), STONE);
  const vertices = verticesOf(meshBlocks(sampleChunk(map, vec3(0, 0, 0)), palette));
  const shadesAt = (x: number) =>
    vertices.filter((it) => it.x === x && it.y === 9).map((it) => it.shade);
  assert.ok(Math.max(...shadesAt(32)) < 0.5 && Math.min(...shadesAt(31)) === 1);
});

test("a fluid's surface has one height at each corner, across chunks too, and eases from the last", () => {
  const map = floor()
    .pour(box(28, 4, 1, 31, 8, 1), WATER, 200)
    .pour(box(32, 4, 1, 35, 8, 1), WATER, 60);
  const heights = new Map<string, number>();
  for (const chunkX of [0, 1]) {
    const sample = sampleChunk(map, vec3(chunkX, 0, 0));
    const { quads } = meshFluids(sample, palette, new Uint8Array(sample.fluid.length));
    for (const { x, y, z, rise } of verticesOf(quads).filter(({ up }) => up)) {
      const corner = `${32 * chunkX + x} ${y}`;
      assert.equal(heights.get(corner) ?? z, z, corner);
      assert.ok(z - rise < 1.05);
      heights.set(corner, z);
    }
  }
  const [deep, middle, shallow] = ["30 6", "32 6", "34 6"].map((it) => heights.get(it) ?? NaN);
  assert.ok(deep > middle && middle > shallow);
});

test("lava gives light, and water none", () => {
  const map = floor()
    .pour(box(3, 3, 1), LAVA)
    .pour(box(9, 9, 1), WATER);
  assert.deepEqual(meshFluids(sampleChunk(map, vec3(0, 0, 0)), palette).lights, [vec3(3, 3, 1)]);
});

test("aiming finds the first block within range, and the cell before it", () => {
  const [map, eye, sight] = [floor(), vec3(5.5, 5.5, 4), vec3(0.6, 0, -0.8)];
  assert.deepEqual(firstHit(map, eye, sight, 4), { cell: vec3(7, 5, 0), before: vec3(7, 5, 1) });
  assert.equal(firstHit(map, eye, sight, 3.5), undefined);
});

test("a flame is aimed past water at a liquid fuel, or else at gas", () => {
  const [oil, gas] = [2, 3];
  const fluids = [...PLAIN.fluids, fluidType({}), fluidType({ density: 0.7 })];
  const map = new HandMap({ ...PLAIN, fluids }, [[0, 0]]).fill(box(5, 5, 0), STONE);
  const heightOf = (action: "ignite" | "dig") =>
    aim(map, vec3(5.5, 5.5, 9), vec3(0, 0, -1), 20, action)?.cell.z;
  map.pour(box(5, 5, 2), WATER);
  assert.equal(heightOf("ignite"), 0);
  map.pour(box(5, 5, 5), gas);
  assert.equal(heightOf("ignite"), 5);
  map.pour(box(5, 5, 3), oil);
  assert.deepEqual([heightOf("ignite"), heightOf("dig")], [3, 0]);
});

test("a route climbs single steps, and goes round walls and lava", () => {
  const map = floor().fill(box(10, 0, 1, 10, 31, 2), STONE);
  const route = (): Vec3[] | undefined => {
    const search = findRoute(map, vec3(5, 5, 1), ({ x, y }) => x === 15 && y === 5);
    for (let slice = search.next(); ; slice = search.next()) if (slice.done) return slice.value;
  };
  assert.equal(route(), undefined);
  map
    .fill(box(9, 20, 1), STONE)
    .fill(box(10, 8, 1, 10, 8, 2), 0)
    .pour(box(10, 8, 1), LAVA);
  assert.ok(route()?.some(({ x, y, z }) => x === 9 && y === 20 && z === 2));
});

test("land is an island only once there is seen to be none around it", () => {
  const columns = Array.from({ length: 49 }, (_, i) => [i % 7, Math.floor(i / 7)]);
  const arena = (held: number[][]) =>
    new HandMap(PLAIN, held).fill(box(70, 90, 2, 130, 110, 2), STONE);
  const place = vec3(100, 100, 3);
  assert.deepEqual(islandAround(arena(columns), place), {
    low: vec3(72, 96, 2),
    high: vec3(128, 104, 2),
  });
  assert.equal(islandAround(arena(columns.slice(1)), place), undefined);
  assert.equal(
    islandAround(arena(columns).fill(box(130, 96, 2, 223, 96, 2), STONE), place),
    undefined,
  );
  assert.equal(islandAround(new HandMap(PLAIN, columns), place), undefined);
});
