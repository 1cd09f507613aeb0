// A copy of one chunk and the cells around it: all that meshing may read.
import type { Slope, Vec3, WorldMap } from "cindertide-client";

export const EDGE = 32;
/** How far down the sample goes, and so how deep a fluid can look. */
export const BELOW = 10;
const SIDE = EDGE + 2;
export const STRIDES = [1, SIDE, SIDE * SIDE];
const CELLS = SIDE * SIDE * (BELOW + EDGE + 1);
/** The block of a cell that the client does not hold. No face is drawn against it. */
export const UNKNOWN = 0xffff;

export interface Sample {
  blocks: Uint16Array;
  fluid: Uint8Array;
  slopes: Map<number, Slope>;
}

/** From the chunk's lowest corner. */
export const indexOf = (x: number, y: number, z: number) =>
  x + 1 + (y + 1) * SIDE + (z + BELOW) * SIDE * SIDE;

export function forEachIndex(visit: (index: number, x: number, y: number, z: number) => void) {
  for (let z = 0; z < EDGE; ++z) {
    for (let y = 0; y < EDGE; ++y) {
      for (let x = 0; x < EDGE; ++x) visit(indexOf(x, y, z), x, y, z);
    }
  }
}

// The runs of a row that lie in one column: its offset, and the first and last x.
const RUNS = [
  [-1, -1, -1],
  [0, 0, EDGE - 1],
  [1, EDGE, EDGE],
];

export function sampleChunk(map: WorldMap, at: Vec3): Sample {
  const [blocks, fluid] = [new Uint16Array(CELLS), new Uint8Array(CELLS)];
  for (let z = -BELOW; z <= EDGE && at.z * EDGE + z < map.info.height; ++z) {
    for (let y = -1; y <= EDGE; ++y) {
      for (const [offset, first, last] of RUNS) {
        const chunk = map.column(at.x + offset, at.y + (y >> 5))?.chunks[at.z + (z >> 5)];
        let from = (first & 31) | ((y & 31) << 5) | ((z & 31) << 10);
        for (let to = indexOf(first, y, z); to <= indexOf(last, y, z); ++to, ++from) {
          blocks[to] = chunk?.blocks ? chunk.blocks[from] : (chunk?.uniform ?? UNKNOWN);
          if (chunk?.fluid) fluid[to] = chunk.fluid[from];
        }
      }
    }
  }
  const slopes = new Map<number, Slope>();
  for (const [cell, slope] of map.column(at.x, at.y)?.slopes ?? []) {
    if (cell >> 15 === at.z)
      slopes.set(indexOf(cell & 31, (cell >> 5) & 31, (cell >> 10) & 31), slope);
  }
  return { blocks, fluid, slopes };
}
