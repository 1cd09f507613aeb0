// Meshes chunks off the page's thread.
import { meshBlocks } from "./blocks.js";
import { meshFluids } from "./fluids.js";
import type { Meshed, Request } from "./jobs.js";
import type { Palette } from "./palette.js";
import type { Quads } from "./quads.js";

const buffersOf = (quads?: Quads) =>
  quads ? [quads.position, quads.normal, quads.paint, quads.index].map(({ buffer }) => buffer) : [];

let palette: Palette;

onmessage = ({ data }: MessageEvent<Request>) => {
  if ("palette" in data) {
    palette = data.palette;
    return;
  }
  const meshed: Meshed = {
    blocks: data.blocks ? meshBlocks(data.sample, palette) : undefined,
    fluid: meshFluids(data.sample, palette, data.earlier),
  };
  postMessage(meshed, { transfer: [meshed.blocks, meshed.fluid.quads].flatMap(buffersOf) });
};
