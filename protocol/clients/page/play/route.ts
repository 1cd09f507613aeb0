// A way over the blocks that a client holds, on foot or swimming, for a body up to two blocks high.
import { isGas, vec3, type Vec3, type WorldMap } from "cindertide-client";

const MAX_DROP = 3;
const MAX_CELLS = 150_000;
const CELLS_PER_SLICE = 1500;
// How much further to look for a dry place to stand, once a wet one is found.
const CELLS_TO_FIND_LAND = 6000;
// A swimmer in a cell with this much can climb one block higher than a walker.
const BRIMMING_AMOUNT = 192;
const COSTS = { straight: 2, diagonal: 3, timesWhenWet: 4 };
// prettier-ignore
const STEPS = [[1, 0], [-1, 0], [0, 1], [0, -1], [1, 1], [-1, 1], [1, -1], [-1, -1]];

interface Step {
  feet: Vec3;
  from?: Step;
}

function liquidIn(map: WorldMap, x: number, y: number, z: number): number {
  const cell = map.fluidAt(x, y, z);
  return cell && !isGas(map.catalog.fluids[cell.fluid]) ? cell.amount : 0;
}

function isClear(map: WorldMap, x: number, y: number, z: number): boolean {
  const fluid = map.fluidAt(x, y, z);
  const hot = fluid && map.catalog.fluids[fluid.fluid].ignites;
  return map.blockAt(x, y, z) !== undefined && !map.isSolid(x, y, z) && !hot;
}

const fits = (map: WorldMap, x: number, y: number, z: number) =>
  isClear(map, x, y, z) && isClear(map, x, y, z + 1);

// A route keeps to the top cell of a liquid, as a swimmer does.
function afloat(map: WorldMap, { x, y, z }: Vec3): Vec3 {
  while (liquidIn(map, x, y, z + 1) > 0 && fits(map, x, y, z + 1)) ++z;
  return vec3(x, y, z);
}

// Where the feet end up after one step that way.
function stepFrom(map: WorldMap, from: Vec3, dx: number, dy: number): Vec3 | undefined {
  const [x, y] = [from.x + dx, from.y + dy];
  const highest = from.z + (liquidIn(map, from.x, from.y, from.z) >= BRIMMING_AMOUNT ? 2 : 1);
  let z = from.z;
  while (!fits(map, x, y, z)) {
    if (++z > highest || !fits(map, from.x, from.y, z)) return undefined;
  }
  if (!fits(map, from.x, y, z) || !fits(map, x, from.y, z)) return undefined;
  while (!map.isSolid(x, y, z - 1) && liquidIn(map, x, y, z) === 0) {
    if (from.z - --z > MAX_DROP || !isClear(map, x, y, z)) return undefined;
  }
  if (map.flameAt(x, y, z - 1) || map.flameAt(x, y, z)) return undefined;
  return afloat(map, vec3(x, y, z));
}

function routeTo(last: Step): Vec3[] {
  const route: Vec3[] = [];
  for (let step = last; step.from; step = step.from) route.push(step.feet);
  return route.reverse();
}

/**
 * Searches a slice at each call of next(), by Dijkstra's method. It ends with the cells after
 * `start`, if there is a way. It prefers dry land, both on the way and at the end.
 */
export function* findRoute(
  map: WorldMap,
  start: Vec3,
  isGoal: (feet: Vec3) => boolean,
): Generator<undefined, Vec3[] | undefined> {
  const keyOf = ({ x, y, z }: Vec3) => ((x & 2047) * 2048 + (y & 2047)) * 8192 + z;
  const isWet = ({ x, y, z }: Vec3) => liquidIn(map, x, y, z) > 0;
  const reached = new Set<number>();
  const byCost: (Step[] | undefined)[] = [[{ feet: afloat(map, start) }]];
  let wetGoal: Step | undefined;
  let limit = MAX_CELLS;
  for (let cost = 0; cost < byCost.length && reached.size < limit; ++cost) {
    for (const step of byCost[cost] ?? []) {
      if (reached.has(keyOf(step.feet))) continue;
      reached.add(keyOf(step.feet));
      if (isGoal(step.feet)) {
        if (!isWet(step.feet)) return routeTo(step);
        if (!wetGoal) [wetGoal, limit] = [step, reached.size + CELLS_TO_FIND_LAND];
      }
      for (const [dx, dy] of STEPS) {
        const feet = stepFrom(map, step.feet, dx, dy);
        if (!feet || reached.has(keyOf(feet))) continue;
        const length = dx && dy ? COSTS.diagonal : COSTS.straight;
        const total = cost + length * (isWet(feet) ? COSTS.timesWhenWet : 1);
        (byCost[total] ??= []).push({ feet, from: step });
      }
      if (reached.size % CELLS_PER_SLICE === 0) yield;
    }
    byCost[cost] = undefined;
  }
  return wetGoal && routeTo(wetGoal);
}
