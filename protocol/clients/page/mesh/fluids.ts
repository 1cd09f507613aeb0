// The surfaces of a chunk's fluid. Cells share the heights of their corners, so a surface is smooth.
// Each vertex's shade is the depth there, and its rise is how far it has moved since the last mesh.
import { amountOf, type Vec3 } from "cindertide-client";
import { Look, lookOf, type Palette } from "./palette.js";
import { type Face, FACES, type Quads, QuadWriter } from "./quads.js";
import { BELOW, forEachIndex, type Sample, STRIDES } from "./sample.js";

const [, NORTH, UP] = STRIDES;
// A full cell's surface is a little below its top, so that a bank shows.
const FULL_HEIGHT = 0.92;
const FILM_HEIGHT = 0.02;
// In the order of a face's offsets: x + 2y.
const CORNERS = [0, 1, NORTH, NORTH + 1];

export interface FluidMesh {
  quads: Quads;
  /** The cells that give light. */
  lights: Vec3[];
}

/** One state of the sample's fluid. A corner is named by the cell whose least corner it is. */
class Surface {
  constructor(
    private readonly fluid: Uint8Array,
    private readonly isSolid: (index: number) => boolean,
  ) {}

  kindAt(index: number): number {
    return this.isSolid(index) ? 0 : this.fluid[index] >> 4;
  }

  height(corner: number, kind: number): number {
    let [sum, weight] = [0, 0];
    for (const back of CORNERS) {
      const cell = corner - back;
      // It rises to meet the same fluid on the step above.
      if (this.kindAt(cell + UP) === kind) return 1;
      if (this.isSolid(cell)) continue;
      if (this.kindAt(cell) !== kind) {
        weight += 1;
      } else {
        sum += (3 * FULL_HEIGHT * amountOf(this.fluid[cell])) / 255;
        weight += 3;
      }
    }
    return Math.max(FILM_HEIGHT, sum / weight);
  }

  /** From 0 at a shore to 1 where the sample ends. */
  depth(corner: number, kind: number): number {
    let sum = 0;
    for (const back of CORNERS) {
      for (let down = 0; down < BELOW; ++down) {
        const cell = corner - back - down * UP;
        if (this.kindAt(cell) === kind) sum += amountOf(this.fluid[cell]) / 255;
        else if (down > 0 || this.isSolid(cell)) break;
      }
    }
    return sum / (CORNERS.length * BELOW);
  }
}

export function meshFluids(sample: Sample, palette: Palette, earlier = sample.fluid): FluidMesh {
  const isSolid = (index: number) => palette.solid[sample.blocks[index]] === 1;
  const [now, before] = [new Surface(sample.fluid, isSolid), new Surface(earlier, isSolid)];
  const quads = new QuadWriter();
  const lights: Vec3[] = [];

  const isShown = (face: Face, index: number, kind: number) => {
    const outside = index + face.step;
    if (now.kindAt(outside) === kind) return false;
    return !isSolid(outside) || (face.normal[2] > 0 && (sample.fluid[index] & 15) < 15);
  };

  const addFace = (face: Face, index: number, kind: number, [x, y, z]: number[]) => {
    const paint = palette.fluids[kind];
    const gas = lookOf(paint) === Look.Gas;
    const heights = CORNERS.map((corner) => (gas ? 1 : now.height(index + corner, kind)));
    const tilt = [
      (heights[0] + heights[2] - heights[1] - heights[3]) / 2,
      (heights[0] + heights[1] - heights[2] - heights[3]) / 2,
      1,
    ];
    const normal = face.normal[2] > 0 ? tilt : face.normal;
    for (const { offset } of face.corners) {
      const which = offset[0] + 2 * offset[1];
      const corner = index + CORNERS[which];
      const height = offset[2] * heights[which];
      // A corner that meets the cell above must not lag, or the two would part.
      const rise = offset[2] && height < 1 ? height - before.height(corner, kind) : 0;
      const shade = gas ? amountOf(sample.fluid[index]) / 255 : now.depth(corner, kind);
      quads.vertex([x + offset[0], y + offset[1], z + height], rise, normal, shade, paint);
    }
    quads.endQuad(false);
  };

  forEachIndex((index, x, y, z) => {
    const kind = sample.fluid[index] && now.kindAt(index);
    if (kind === 0) return;
    const faces = FACES.filter((face) => isShown(face, index, kind));
    for (const face of faces) addFace(face, index, kind, [x, y, z]);
    if (faces.length > 0 && lookOf(palette.fluids[kind]) === Look.Molten) lights.push({ x, y, z });
  });
  return { quads: quads.finish(), lights };
}
