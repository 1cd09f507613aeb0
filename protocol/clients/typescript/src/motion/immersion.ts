// The fluid that a body is in: sim/motion/immersion.cpp, sum for sum.
import { forEachCell, type Vec3, vec3 } from "../vec3.js";
import { isGas } from "../world/catalog.js";
import type { CellFluid, WorldMap } from "../world/world_map.js";
import { clamp, type Collider, max, min } from "./collision.js";

const STILL_DIFFERENCE = 3;
const CURRENT_PER_UNIT = 0.125;
const MAX_CURRENT = 3;

/** Averages over the body's volume, in which its dry part counts as 0. */
export interface Immersion {
  share: number;
  density: number;
  drag: number;
}

function liquidAt(map: WorldMap, x: number, y: number, z: number): CellFluid | undefined {
  const cell = map.fluidAt(x, y, z);
  return cell && !isGas(map.catalog.fluids[cell.fluid]) ? cell : undefined;
}

const overlap = (low: number, high: number, cellLow: number, cellHigh: number) =>
  max(0, min(high, cellHigh) - max(low, cellLow));

export function immersionOf(body: Collider, feet: Vec3): Immersion {
  const half = body.halfWidth;
  const volume = 4 * half * half * body.height;
  const sum = { share: 0, density: 0, drag: 0 };
  forEachCell(body.cellsOf(feet), (x, y, z) => {
    const cell = liquidAt(body.map, x, y, z);
    if (!cell) return;
    const { density, drag } = body.map.catalog.fluids[cell.fluid];
    const share =
      (overlap(feet.x - half, feet.x + half, x, x + 1) *
        overlap(feet.y - half, feet.y + half, y, y + 1) *
        overlap(feet.z, feet.z + body.height, z, z + cell.amount / 255)) /
      volume;
    sum.share += share;
    sum.density += share * density;
    sum.drag += share * drag;
  });
  return sum;
}

/** The fluid's horizontal velocity: down the slope of the highest wet cell on the body's axis. */
export function currentAt(body: Collider, feet: Vec3): Vec3 {
  const { low, high } = body.cellsOf(feet);
  const [x, y] = [Math.floor(feet.x), Math.floor(feet.y)];
  for (let z = high.z; z >= low.z; --z) {
    const own = liquidAt(body.map, x, y, z);
    if (!own) continue;
    const level = (atX: number, atY: number) => {
      if (body.isSolid(atX, atY, z) || body.isUnloaded(atX, atY, z)) return own.amount;
      const cell = liquidAt(body.map, atX, atY, z);
      if (!cell) return 0;
      return cell.fluid === own.fluid ? cell.amount : own.amount;
    };
    const along = (dx: number, dy: number) => {
      const drop = level(x - dx, y - dy) - level(x + dx, y + dy);
      if (Math.abs(drop) <= STILL_DIFFERENCE) return 0;
      return clamp(drop * CURRENT_PER_UNIT, -MAX_CURRENT, MAX_CURRENT);
    };
    return vec3(along(1, 0), along(0, 1), 0);
  }
  return vec3(0, 0, 0);
}
