// Reading and writing FlatBuffers bodies, and the zstd fields in them.
import { Builder, ByteBuffer } from "flatbuffers";
import { decompress } from "fzstd";
import { expect, type Message, type Type, viewOf } from "./frames.js";

// FlatBuffers has no verifier for JavaScript, so each read is checked instead.
class CheckedBuffer extends ByteBuffer {
  override readUint8(at: number): number {
    return super.readUint8(this.inside(at, 1));
  }
  override readUint16(at: number): number {
    return super.readUint16(this.inside(at, 2));
  }
  override readInt32(at: number): number {
    return super.readInt32(this.inside(at, 4));
  }
  override readFloat64(at: number): number {
    const value = super.readFloat64(at);
    expect(Number.isFinite(value), "a number is not finite");
    return value;
  }
  private inside(at: number, size: number): number {
    expect(at >= 0 && at + size <= this.capacity(), "a table points outside itself");
    return at;
  }
}

interface Reader<Fields> {
  __init(at: number, buffer: ByteBuffer): { unpack(): Fields };
}

export function read<Fields>(Table: new () => Reader<Fields>, body: Uint8Array): Fields {
  const buffer = new CheckedBuffer(body);
  return new Table().__init(buffer.readInt32(0), buffer).unpack();
}

export function write<Fields extends { pack(builder: Builder): number }>(
  type: Type,
  Table: new () => Fields,
  fields: Partial<Fields>,
): Message {
  const builder = new Builder(128);
  builder.finish(Object.assign(new Table(), fields).pack(builder));
  return { type, body: builder.asUint8Array() };
}

export const textOf = (field: string | Uint8Array | null) =>
  typeof field === "string" ? field : "";

export function textsOf<Key extends string>(fields: Record<Key, string | Uint8Array | null>) {
  const entries = Object.entries<string | Uint8Array | null>(fields).map(([key, it]) => [
    key,
    textOf(it),
  ]);
  return Object.fromEntries(entries) as Record<Key, string>;
}

/** The name of an enum's value, with a small first letter. A newer server's is "unknown". */
export function nameOf<Names extends Record<number, string>>(names: Names, value: number) {
  if (!(value in names)) return "unknown";
  const name = names[value];
  return (name[0].toLowerCase() + name.slice(1)) as Uncapitalize<keyof Names & string>;
}

// From the frame's header (RFC 8878, 3.1.1.1), if that has it in two or four bytes.
function statedSize(frame: Uint8Array): number | undefined {
  const descriptor = frame[4];
  const at = descriptor & 0x20 ? 5 : 6;
  if (frame.length < at + 4 || descriptor & 3) return undefined;
  if (descriptor >> 6 === 1) return viewOf(frame).getUint16(at, true) + 256;
  return descriptor >> 6 === 2 ? viewOf(frame).getUint32(at, true) : undefined;
}

/** A zstd field, which must hold one of those numbers of bytes. */
export function unpack(field: number[], ...sizes: number[]): Uint8Array {
  const frame = Uint8Array.from(field);
  const size = statedSize(frame) ?? 0;
  expect(sizes.includes(size), "compressed cells are of the wrong size");
  const bytes = decompress(frame);
  expect(bytes.length === size, "compressed cells are not of their stated size");
  return bytes;
}
