// The hashes by which a client compares its columns with the server's.
import { xxHash32 } from "js-xxhash";
import { concat, viewOf } from "../wire/frames.js";
import { type Chunk, CHUNK_CELLS, type Column } from "./column.js";

function blockBytes({ blocks, uniform }: Chunk): Uint8Array {
  const cells = blocks ?? new Uint16Array(CHUNK_CELLS).fill(uniform);
  const bytes = new Uint8Array(2 * CHUNK_CELLS);
  bytes.set(cells);
  let anyHigh = 0;
  for (let i = 0; i < CHUNK_CELLS; ++i) anyHigh |= bytes[CHUNK_CELLS + i] = cells[i] >> 8;
  return anyHigh ? bytes : bytes.subarray(0, CHUNK_CELLS);
}

// Each record is the index of its cell, then `size` bytes.
function records<Value>(
  cells: Map<number, Value>,
  chunkZ: number,
  size: number,
  fill: (record: DataView, value: Value) => void,
): Uint8Array[] {
  const inChunk = [...cells].filter(([cell]) => cell >> 15 === chunkZ);
  return inChunk
    .sort(([a], [b]) => a - b)
    .map(([cell, value]) => {
      const record = new Uint8Array(2 + size);
      viewOf(record).setUint16(0, cell & 32767, true);
      fill(viewOf(record.subarray(2)), value);
      return record;
    });
}

/** Of its blocks, slopes and fire. */
export function columnHash(column: Column): number {
  return column.chunks.reduce((hash, chunk, z) => {
    const slopes = records(column.slopes, z, 16, (record, { gradX, gradY }) => {
      record.setFloat64(0, gradX, true);
      record.setFloat64(8, gradY, true);
    });
    const flames = records(column.flames, z, 10, (record, { intensity, fire }) => {
      record.setUint8(0, intensity);
      record.setUint32(1, fire.id, true);
      record.setUint32(5, fire.step, true);
      record.setUint8(9, fire.intensity);
    });
    return xxHash32(concat([blockBytes(chunk), ...slopes, ...flames]), hash);
  }, 0);
}

let dryHash: number | undefined;

export function fluidHash({ fluid }: Chunk): number {
  const hash = fluid ? xxHash32(fluid) : (dryHash ??= xxHash32(new Uint8Array(CHUNK_CELLS)));
  return (hash | 1) >>> 0;
}
