// A body's box against the blocks around it: sim/motion/collision.cpp, sum for sum.
import { blockOf, type Box, forEachCell, type Vec3, vec3 } from "../vec3.js";
import type { EntityKind } from "../world/catalog.js";
import type { WorldMap } from "../world/world_map.js";

export const SKIN = 1e-6;
export const GRACE_DISTANCE = 0.1;
const SLOPE_RISE = 2;

// As in C++. Math.min and Math.max differ in which zero they choose.
export const min = (a: number, b: number) => (b < a ? b : a);
export const max = (a: number, b: number) => (a < b ? b : a);
export const clamp = (value: number, low: number, high: number) => min(max(value, low), high);

/** Asks the map about a body of one shape. A height that there is none of is `undefined`. */
export class Collider {
  readonly halfWidth: number;
  readonly height: number;

  constructor(
    readonly map: WorldMap,
    kind: EntityKind,
  ) {
    this.halfWidth = kind.width / 2;
    this.height = kind.height;
  }

  isSolid(x: number, y: number, z: number): boolean {
    return this.isWall(x, y, z) || this.map.isSolid(x, y, z);
  }

  isUnloaded(x: number, y: number, z: number): boolean {
    return !this.isWall(x, y, z) && !this.map.column(x >> 5, y >> 5);
  }

  /** The cells that the body overlaps. */
  cellsOf(feet: Vec3): Box {
    const half = this.halfWidth - SKIN;
    return {
      low: blockOf(vec3(feet.x - half, feet.y - half, feet.z + SKIN)),
      high: blockOf(vec3(feet.x + half, feet.y + half, feet.z + this.height - SKIN)),
    };
  }

  /** The floor that holds the body up. */
  support(feet: Vec3): number | undefined {
    const { low, high } = this.cellsOf(feet);
    let floor = -Infinity;
    forEachCell({ low, high: { ...high, z: low.z } }, (x, y) => {
      for (let z = low.z; z >= low.z - SLOPE_RISE - 1; --z) {
        if (!this.isSolid(x, y, z) || this.isSolid(x, y, z + 1)) continue;
        floor = max(floor, this.topOf(x, y, z, feet));
        return;
      }
    });
    return feet.z - floor <= GRACE_DISTANCE ? floor : undefined;
  }

  /** The highest top among the blocks that the body overlaps. */
  obstruction(feet: Vec3): number | undefined {
    return this.highestTop(this.cellsOf(feet), feet, (top) => top > feet.z + SKIN);
  }

  isFree(feet: Vec3): boolean {
    return this.obstruction(feet) === undefined;
  }

  floorWithin(feet: Vec3, depth: number): number | undefined {
    const box = this.cellsOf(feet);
    box.high.z = box.low.z;
    box.low.z = Math.floor(feet.z - depth) - 1;
    return this.highestTop(box, feet, (top) => top <= feet.z + SKIN && top >= feet.z - depth);
  }

  ceilingWithin(feet: Vec3, rise: number): number | undefined {
    const box = this.cellsOf(feet);
    box.low.z = box.high.z + 1;
    box.high.z = Math.floor(feet.z + this.height + rise);
    let lowest: number | undefined;
    forEachCell(box, (x, y, z) => {
      if (this.isSolid(x, y, z)) lowest ??= z;
    });
    return lowest;
  }

  overlapsUnloaded(feet: Vec3): boolean {
    let found = false;
    forEachCell(this.cellsOf(feet), (x, y, z) => (found ||= this.isUnloaded(x, y, z)));
    return found;
  }

  // The map's bottom, and its sides at any height.
  private isWall(x: number, y: number, z: number): boolean {
    return z < 0 || x < 0 || y < 0 || x >= this.map.info.size || y >= this.map.info.size;
  }

  private topOf(x: number, y: number, z: number, feet: Vec3): number {
    const slope = this.map.slopeAt(x, y, z);
    if (!slope || this.map.isSolid(x, y, z + 1)) return z + 1;
    const plane = (atX: number, atY: number) =>
      z + 1 + (atX - x) * slope.gradX + (atY - y) * slope.gradY;
    const nearest = plane(clamp(feet.x, x, x + 1), clamp(feet.y, y, y + 1));
    return max(z, min(plane(feet.x, feet.y), nearest));
  }

  private highestTop(box: Box, feet: Vec3, counts: (top: number) => boolean): number | undefined {
    let highest: number | undefined;
    forEachCell({ low: { ...box.low, z: box.low.z - SLOPE_RISE }, high: box.high }, (x, y, z) => {
      if (!this.isSolid(x, y, z)) return;
      const top = this.topOf(x, y, z, feet);
      if (counts(top)) highest = max(highest ?? top, top);
    });
    return highest;
  }
}
