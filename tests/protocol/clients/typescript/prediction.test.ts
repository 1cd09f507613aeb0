// The player's own body, against states that a test gives.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Prediction } from "@client/session/prediction.js";
import { vec3 } from "@client/vec3.js";
import { HandMap, PLAIN, STONE, WATER } from "./support/maps.js";

const kind = {
  name: "",
  colour: 0,
  width: 0.6,
  height: 1.8,
  density: 985,
  maxHealth: 100,
  walkSpeed: 4,
  jumpSpeed: 8,
};
const STILL = { moveX: 0, moveY: 0, jump: false };

test("a player comes to rest in still water that is rounded into a slope", () => {
  const map = new HandMap(PLAIN, [[0, 0]])
    .fill({ low: [0, 0, 0], high: [9, 9, 0] }, STONE)
    .pour({ low: [0, 0, 1], high: [9, 9, 1] }, WATER, 47)
    .pour({ low: [4, 5, 1], high: [4, 5, 1] }, WATER, 48);
  const motion = { position: vec3(5.5, 5.5, 1), velocity: vec3(0, 0, 0), supported: true };
  const prediction = new Prediction({ tick: 0, input: undefined, map, kind, motion });
  for (let tick = 1; tick <= 60; ++tick) {
    prediction.step(STILL);
    if (tick % 6 === 0)
      prediction.reconcile({ tick, input: prediction.newestInput, map, kind, motion });
  }
  assert.equal(prediction.mispredictions, 1);
  assert.equal(prediction.step(STILL), undefined);
  assert.deepEqual(prediction.motion.position, motion.position);
  prediction.step({ ...STILL, moveY: 127 });
  assert.ok(prediction.motion.position.y > 5.5);
});
