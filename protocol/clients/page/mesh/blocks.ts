// The faces of a chunk's solid blocks. Each corner's shade is its ambient occlusion.
import type { Slope } from "cindertide-client";
import type { Palette } from "./palette.js";
import { type Face, FACES, type Quads, QuadWriter } from "./quads.js";
import { forEachIndex, type Sample, STRIDES } from "./sample.js";

function topOf({ gradX, gradY }: Slope, [x, y]: number[]): number {
  return Math.max(0, 1 + x * gradX + y * gradY);
}

function normalOf({ gradX, gradY }: Slope): number[] {
  return [-gradX, -gradY, 1].map((part) => part / Math.hypot(gradX, gradY, 1));
}

export function meshBlocks({ blocks, slopes }: Sample, { solid, materials }: Palette): Quads {
  const quads = new QuadWriter();
  const slopeAt = (index: number) =>
    slopes.size > 0 && !solid[blocks[index + STRIDES[2]]] ? slopes.get(index) : undefined;

  const openness = (outside: number, { across, along }: Face["corners"][number]) => {
    const sides = solid[blocks[outside + across]] + solid[blocks[outside + along]];
    return sides === 2 ? 0 : (3 - sides - solid[blocks[outside + across + along]]) / 3;
  };

  const addFace = (face: Face, index: number, x: number, y: number, z: number, slope?: Slope) => {
    const normal = slope && face.normal[2] > 0 ? normalOf(slope) : face.normal;
    const shades = face.corners.map((corner) => (slope ? 1 : openness(index + face.step, corner)));
    face.corners.forEach(({ offset }, i) => {
      const height = slope && offset[2] ? topOf(slope, offset) : offset[2];
      const at = [x + offset[0], y + offset[1], z + height];
      quads.vertex(at, 0, normal, shades[i], materials[blocks[index]]);
    });
    quads.endQuad(shades[0] + shades[2] < shades[1] + shades[3]);
  };

  forEachIndex((index, x, y, z) => {
    if (!solid[blocks[index]]) return;
    const slope = slopeAt(index);
    for (const face of FACES) {
      const outside = index + face.step;
      if (slope || !solid[blocks[outside]] || slopeAt(outside))
        addFace(face, index, x, y, z, slope);
    }
  });
  return quads.finish();
}
