// The rules by which a fire spreads. They give the same flames as sim/fire/fire_step.cpp.
import type { Vec3 } from "../vec3.js";
import { cellOf, type Column, type Fire } from "./column.js";
import type { WorldMap } from "./world_map.js";

export const DEFAULT_INTENSITY = 204;
const SPREAD_THRESHOLD = 64;
const KINDLING_STEPS = 4;
const UP = 5;
const DRYNESS = 14;

// prettier-ignore
const OFFSETS = [
  [-1, 0, 0], [1, 0, 0], [0, -1, 0], [0, 1, 0], [0, 0, -1], [0, 0, 1],
  [-1, 0, -1], [1, 0, -1], [0, -1, -1], [0, 1, -1],
  [-1, 0, 1], [1, 0, 1], [0, -1, 1], [0, 1, 1],
];

function mix(value: number): number {
  value = Math.imul(value ^ (value >>> 16), 0x7feb352d);
  value = Math.imul(value ^ (value >>> 15), 0x846ca68b);
  return (value ^ (value >>> 16)) >>> 0;
}

export function fireHash(seed: number, step: number, { x, y, z }: Vec3, direction: number): number {
  const hash = mix(mix(mix(seed) + step) ^ (x | (y << 16)));
  return mix(hash ^ (z | (direction << 16)));
}

function catches(fire: Fire, cell: Vec3, direction: number, catchChance: number): boolean {
  const dryness = 96 + (fireHash(fire.id, 0, cell, DRYNESS) % 64);
  let chance = Math.floor((catchChance * dryness) / 128);
  if (direction === UP) chance *= 4;
  if (fire.step <= KINDLING_STEPS) chance *= 3;
  return fireHash(fire.id, fire.step, cell, direction) % 65536 < chance;
}

type IsVetoed = (column: Column, cell: number) => boolean;

function findCaught(map: WorldMap, fire: Fire, isVetoed: IsVetoed): [Column, number][] {
  const caught: [Column, number][] = [];
  for (const flame of fire.flames) {
    if (flame.intensity < SPREAD_THRESHOLD) continue;
    OFFSETS.forEach((offset, direction) => {
      const [x, y, z] = [flame.x + offset[0], flame.y + offset[1], flame.z + offset[2]];
      const column = map.columnAt(x, y, z);
      if (!column) return;
      const cell = cellOf(x, y, z);
      const { catchChance } = map.catalog.materials[column.blockAt(cell)];
      if (catchChance === 0 || column.flames.has(cell) || isVetoed(column, cell)) return;
      if (catches(fire, { x, y, z }, direction, catchChance)) caught.push([column, cell]);
    });
  }
  return caught;
}

/** Returns the cells that burnt out. */
export function stepFire(map: WorldMap, fire: Fire, isVetoed: IsVetoed): Vec3[] {
  fire.step = (fire.step + 1) >>> 0;
  const caught = findCaught(map, fire, isVetoed);
  const burnt: Vec3[] = [];
  for (const flame of fire.flames) {
    const { x, y, z } = flame;
    const fuel = map.catalog.materials[map.blockAt(x, y, z) ?? 0];
    flame.intensity = Math.max(0, flame.intensity - fuel.burnDecay);
    if (flame.intensity > 0) continue;
    map.columnAt(x, y, z)?.write(cellOf(x, y, z), fuel.burnsTo);
    burnt.push({ x, y, z });
  }
  for (const [column, cell] of caught) column.light(cell, fire);
  return burnt;
}
