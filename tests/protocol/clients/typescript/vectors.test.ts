// Holds the fire rules, the column hash and motion to the vectors that the C++ is held to.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import type { Column, Fire } from "cindertide-client";
import { xxHash32 } from "js-xxhash";
import { type Motion, moveBody } from "@client/motion/motion.js";
import { fireHash, stepFire } from "@client/world/fire.js";
import { columnHash } from "@client/world/hashes.js";
import { type Corners, fluidType, HandMap, material, PLAIN, pointOf } from "./support/maps.js";
import { projectPath } from "./support/project.js";

interface Ground {
  columns: number[][];
  fills: (Corners & { block: number })[];
  slopes: { cell: number[]; grad_x: number; grad_y: number }[];
}

interface FireVectors {
  fire_hash: { seed: number; step: number; cell: number[]; direction: number; hash: number }[];
  height: number;
  materials: { solid: boolean; catch_chance: number; burn_decay: number; burns_to: number }[];
  scenes: (Ground & {
    name: string;
    fires: { seed: number; origin: number[]; intensity: number }[];
    vetoed: Corners[];
    after: { step: number; burning: number; column_hashes: number[]; flames?: number[][] }[];
  })[];
}

interface MotionVectors extends Ground {
  size: number;
  height: number;
  fluids: { density: number; drag: number }[];
  kinds: Record<"width" | "height" | "density" | "walk_speed" | "jump_speed", number>[];
  pools: (Corners & { fluid: number; amount: number })[];
  runs: {
    kind: number;
    position: number[];
    velocity: number[];
    steering: [number, number, number, boolean][];
    end: { position: number[]; trace: number };
  }[];
}

const load = (name: string): unknown =>
  JSON.parse(readFileSync(projectPath(`protocol/schema/${name}_vectors.json`), "utf8"));
const fire = load("fire") as FireVectors;
const motion = load("motion") as MotionVectors;

function lay(map: HandMap, { fills, slopes }: Ground): HandMap {
  for (const fill of fills) map.fill(fill, fill.block);
  for (const slope of slopes) map.tilt(slope.cell, slope.grad_x, slope.grad_y);
  return map;
}

test("the fire hash gives the vectors' values", () => {
  assert.ok(fire.fire_hash.length > 0 && fire.scenes.length > 0);
  for (const { seed, step, cell, direction, hash } of fire.fire_hash) {
    assert.equal(fireHash(seed, step, pointOf(cell), direction), hash);
  }
});

for (const scene of fire.scenes) {
  test(`fire gives the vectors' flames and column hashes in: ${scene.name}`, () => {
    const materials = fire.materials.map(({ solid, ...it }) =>
      material({
        solid,
        catchChance: it.catch_chance,
        burnDecay: it.burn_decay,
        burnsTo: it.burns_to,
      }),
    );
    const map = lay(new HandMap({ ...PLAIN, materials }, scene.columns, fire.height), scene);
    const fires = scene.fires.map(({ seed, origin, intensity }) => {
      const lit: Fire = { id: seed, mapId: 0, step: 0, intensity, flames: new Set() };
      const [column, cell] = map.locate(origin);
      column.light(cell, lit);
      return lit;
    });
    fires.sort((a, b) => a.id - b.id);
    const isVetoed = (column: Column, cell: number) => {
      const { x, y, z } = column.positionOf(cell);
      return scene.vetoed.some(({ low, high }) =>
        [x, y, z].every((at, i) => at >= low[i] && at <= high[i]),
      );
    };
    for (const wanted of scene.after) {
      while (fires[0].step < wanted.step) for (const each of fires) stepFire(map, each, isVetoed);
      const flames = fires.flatMap(({ id, flames: own }) =>
        [...own].map((it) => [it.x, it.y, it.z, id, it.intensity]),
      );
      assert.equal(flames.length, wanted.burning);
      assert.deepEqual([...map.columns()].map(columnHash), wanted.column_hashes);
      if (wanted.flames)
        assert.deepEqual(flames.map(String).sort(), wanted.flames.map(String).sort());
    }
  });
}

test("motion gives every bit of every tick of each run", () => {
  const catalog = { ...PLAIN, fluids: motion.fluids.map(fluidType) };
  const map = lay(new HandMap(catalog, motion.columns, motion.height, motion.size), motion);
  for (const pool of motion.pools) map.pour(pool, pool.fluid, pool.amount);
  assert.ok(motion.runs.length > 0);
  for (const [index, run] of motion.runs.entries()) {
    const { walk_speed: walkSpeed, jump_speed: jumpSpeed, ...shape } = motion.kinds[run.kind];
    const kind = { name: "", colour: 0, maxHealth: 1, walkSpeed, jumpSpeed, ...shape };
    let body: Motion = {
      position: pointOf(run.position),
      velocity: pointOf(run.velocity),
      supported: false,
    };
    let trace = 0;
    for (const [ticks, moveX, moveY, jump] of run.steering) {
      for (let tick = 0; tick < ticks; ++tick) {
        body = moveBody(map, kind, body, { moveX, moveY, jump });
        const state = [body.position, body.velocity].flatMap(({ x, y, z }) => [x, y, z]);
        trace = xxHash32(
          new Uint8Array(Float64Array.of(...state, Number(body.supported)).buffer),
          trace,
        );
      }
    }
    assert.deepEqual(
      [body.position, trace],
      [pointOf(run.end.position), run.end.trace],
      `run ${index}`,
    );
  }
});
