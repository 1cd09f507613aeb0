// What the page and its meshing worker say to each other.
import type { FluidMesh } from "./fluids.js";
import type { Palette } from "./palette.js";
import type { Quads } from "./quads.js";
import type { Sample } from "./sample.js";

export interface Job {
  sample: Sample;
  /** Whether to mesh the blocks as well as the fluid. */
  blocks: boolean;
  /** The fluid of the chunk's last sample. */
  earlier?: Uint8Array;
}

/** Jobs are answered in order. A palette holds for the jobs after it. */
export type Request = Job | { palette: Palette };

export interface Meshed {
  blocks?: Quads;
  fluid: FluidMesh;
}
