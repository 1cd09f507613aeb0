// What a game is made of. A material, fluid or kind is named by its place in its list.
import { expect } from "../wire/frames.js";
import type * as fb from "../wire/schema.generated.js";
import { textOf } from "../wire/tables.js";

export interface Material {
  name: string;
  /** 0xRRGGBB. */
  colour: number;
  solid: boolean;
  /** Out of 65,536. 0 if it cannot burn. */
  catchChance: number;
  burnDecay: number;
  burnsTo: number;
}

export interface FluidType {
  name: string;
  colour: number;
  /** kg/m3. Below 1.2 it is a gas. */
  density: number;
  drag: number;
  douses: boolean;
  ignites: boolean;
}

export interface EntityKind {
  name: string;
  colour: number;
  width: number;
  height: number;
  density: number;
  maxHealth: number;
  /** Blocks a second. 0 if it cannot be steered. */
  walkSpeed: number;
  jumpSpeed: number;
}

export interface MapInfo {
  id: number;
  name: string;
  size: number;
  height: number;
}

export interface Catalog {
  /** The first is air. */
  materials: Material[];
  fluids: FluidType[];
  entityKinds: EntityKind[];
}

export const isGas = (fluid: FluidType) => fluid.density < 1.2;

const named = <Fields extends { name: string | Uint8Array | null }>(fields: Fields) =>
  Object.assign({}, fields, { name: textOf(fields.name) });

/** @internal */
export function readWorldInfo(info: fb.WorldInfoT): { catalog: Catalog; maps: MapInfo[] } {
  const { materials, fluids, entityKinds, maps } = info;
  expect(materials.length > 0 && !materials[0].solid, "the first material is not air");
  expect(
    materials.every(({ burnsTo }) => burnsTo < materials.length),
    "a material burns to an unknown one",
  );
  for (const { size, height } of maps) {
    expect(size > 0 && size <= 65536 && size % 32 === 0, `a map is ${size} blocks across`);
    expect(height > 0 && height <= 1024 && height % 32 === 0, `a map is ${height} blocks high`);
  }
  return {
    catalog: {
      materials: materials.map(named),
      fluids: fluids.map(named),
      entityKinds: entityKinds.map(named),
    },
    maps: maps.map(named),
  };
}
