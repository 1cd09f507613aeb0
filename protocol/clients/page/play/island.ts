// Finds land that is small and alone, such as a game's arena, so that the overview can frame it.
import { type Box, vec3, type Vec3, type WorldMap } from "cindertide-client";

const STEP_BLOCKS = 8;
const RADIUS_STEPS = 10;

/** Its bounds, to within a step. Nothing while the land around `place` may go on further. */
export function islandAround(map: WorldMap, place: Vec3): Box | undefined {
  const tops: Vec3[] = [];
  for (let row = -RADIUS_STEPS; row <= RADIUS_STEPS; ++row) {
    for (let column = -RADIUS_STEPS; column <= RADIUS_STEPS; ++column) {
      const x = (Math.round(place.x / STEP_BLOCKS) + column) * STEP_BLOCKS;
      const y = (Math.round(place.y / STEP_BLOCKS) + row) * STEP_BLOCKS;
      if (Math.min(x, y) < 0 || Math.max(x, y) >= map.info.size) continue;
      if (!map.columnAt(x, y, 0)) return undefined;
      const z = map.topAt(x, y);
      if (z === undefined) continue;
      if (Math.max(Math.abs(row), Math.abs(column)) === RADIUS_STEPS) return undefined;
      tops.push(vec3(x, y, z));
    }
  }
  const corner = (pick: (...values: number[]) => number) =>
    tops.reduce((a, b) => vec3(pick(a.x, b.x), pick(a.y, b.y), pick(a.z, b.z)));
  return tops.length > 0 ? { low: corner(Math.min), high: corner(Math.max) } : undefined;
}
