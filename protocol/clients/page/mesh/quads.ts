// Lists of quads, packed as the shaders read them.
import type { Paint } from "./palette.js";
import { STRIDES } from "./sample.js";

/** Positions are in these parts of a block. */
export const SUBSTEPS = 256;

/** Four numbers a vertex in each. What the last of `position` and `normal` mean is the shader's. */
export interface Quads {
  position: Int16Array;
  normal: Int8Array;
  paint: Uint8Array;
  index: Uint32Array;
}

export interface Face {
  normal: number[];
  /** To the cell that it looks into, as a difference of indices. */
  step: number;
  /** Anticlockwise from outside. `across` and `along` step from that cell toward the corner. */
  corners: { offset: number[]; across: number; along: number }[];
}

function faceOf(axis: number, sign: number): Face {
  const [u, v] = sign > 0 ? [(axis + 1) % 3, (axis + 2) % 3] : [(axis + 2) % 3, (axis + 1) % 3];
  const corners = [0b00, 0b01, 0b11, 0b10].map((bits) => {
    const offset = [0, 0, 0];
    [offset[axis], offset[u], offset[v]] = [Number(sign > 0), bits & 1, bits >> 1];
    const toward = (side: number) => STRIDES[side] * (2 * offset[side] - 1);
    return { offset, across: toward(u), along: toward(v) };
  });
  const normal = [0, 1, 2].map((each) => (each === axis ? sign : 0));
  return { normal, step: STRIDES[axis] * sign, corners };
}

export const FACES = [0, 1, 2].flatMap((axis) => [faceOf(axis, -1), faceOf(axis, 1)]);

export class QuadWriter {
  private readonly position: number[] = [];
  private readonly normal: number[] = [];
  private readonly paint: number[] = [];
  private readonly index: number[] = [];

  /** `rise` is in blocks, and `shade` from 0 to 1. */
  vertex(at: number[], rise: number, normal: number[], shade: number, paint: Paint): void {
    this.position.push(at[0] * SUBSTEPS, at[1] * SUBSTEPS, at[2] * SUBSTEPS, rise * SUBSTEPS);
    this.normal.push(normal[0] * 127, normal[1] * 127, normal[2] * 127, shade * 127);
    this.paint.push(paint >> 16, paint >> 8, paint, paint >> 24);
  }

  /** Joins the last four vertices, cut between the first and third unless `flip`. */
  endQuad(flip: boolean): void {
    const a = this.position.length / 4 - 4;
    if (flip) this.index.push(a + 1, a + 2, a + 3, a + 1, a + 3, a);
    else this.index.push(a, a + 1, a + 2, a, a + 2, a + 3);
  }

  finish(): Quads {
    return {
      position: new Int16Array(this.position),
      normal: new Int8Array(this.normal),
      paint: new Uint8Array(this.paint),
      index: new Uint32Array(this.index),
    };
  }
}
