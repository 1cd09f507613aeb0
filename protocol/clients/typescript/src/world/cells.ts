// Unpacks and checks the cells that messages carry.
import { expect } from "../wire/frames.js";
import type * as fb from "../wire/schema.generated.js";
import { unpack } from "../wire/tables.js";
import type { Catalog } from "./catalog.js";
import { type Chunk, CHUNK_CELLS, type Column } from "./column.js";

export function checkedBlock(catalog: Catalog, block: number): number {
  expect(block < catalog.materials.length, "a material is not in the catalog");
  return block;
}

export function checkedCell(column: Column, cell: number): number {
  expect(cell < column.chunks.length * CHUNK_CELLS, "a cell is above the map");
  return cell;
}

/** A chunk's fluid bytes after adding `change` to `before`, or `undefined` if it is then dry. */
export function fluidAfter(catalog: Catalog, change: number[], before?: Uint8Array) {
  if (change.length === 0) return before;
  const bytes = unpack(change, CHUNK_CELLS);
  const limit = (catalog.fluids.length + 1) << 4;
  let wet = false;
  for (let i = 0; i < CHUNK_CELLS; ++i) {
    if (before) bytes[i] += before[i];
    if (bytes[i] === 0) continue;
    expect(bytes[i] >= 16 && bytes[i] < limit, "a fluid is not in the catalog");
    wet = true;
  }
  return wet ? bytes : undefined;
}

export function chunkOf(catalog: Catalog, snapshot: fb.ChunkSnapshotT): Chunk {
  const uniform = checkedBlock(catalog, snapshot.uniform);
  const chunk: Chunk = { uniform, blocks: undefined, fluid: fluidAfter(catalog, snapshot.fluid) };
  if (snapshot.blocks.length === 0) return chunk;
  const bytes = unpack(snapshot.blocks, CHUNK_CELLS, 2 * CHUNK_CELLS);
  const blocks = new Uint16Array(bytes.subarray(0, CHUNK_CELLS));
  for (let i = CHUNK_CELLS; i < bytes.length; ++i) blocks[i - CHUNK_CELLS] |= bytes[i] << 8;
  for (let i = 0; i < CHUNK_CELLS; ++i) checkedBlock(catalog, blocks[i]);
  return { ...chunk, blocks };
}
