// A session whose server is the test.
import assert from "node:assert/strict";
import { Session } from "@client/session/session.js";
import { frameOf, FrameReader, type Message, Type } from "@client/wire/frames.js";
import * as fb from "@client/wire/schema.generated.js";
import { write } from "@client/wire/tables.js";

export const GRASS = 1;
export const OWN_ENTITY = 1;
export const KEY = new fb.ColumnKeyT(0, 0, 0);

export const bare = (type: Type, ...body: number[]): Message => ({
  type,
  body: Uint8Array.from(body),
});

/** A zstd frame of one run-length block. */
export function zstdOf(byte: number, count = 32768): number[] {
  const le = (value: number, size: number) =>
    Array.from({ length: size }, (_, i) => (value >> (8 * i)) & 255);
  return [0x28, 0xb5, 0x2f, 0xfd, 0xa0, ...le(count, 4), ...le((count << 3) | 3, 3), byte];
}

/** Grass up to 31, then air. */
export const meadow = (fields: Partial<fb.ColumnSnapshotT> = {}) =>
  write(Type.ColumnSnapshot, fb.ColumnSnapshotT, {
    column: KEY,
    chunks: [new fb.ChunkSnapshotT(GRASS), new fb.ChunkSnapshotT(0)],
    ...fields,
  });

export const snapshot = (number: number, tick: number, records: number[]) =>
  write(Type.EntitySnapshot, fb.EntitySnapshotT, { number: BigInt(number), tick, records });

const WORLD = {
  materials: [new fb.MaterialT("air"), new fb.MaterialT("grass", 0, true, 16056, 34, 0)],
  fluids: [new fb.FluidTypeT("water")],
  entityKinds: [new fb.EntityKindT("player", 0, 0.6, 1.8, 950, 100, 5, 8)],
  maps: [new fb.MapInfoT(0, "world", 64, 64)],
};

/** It has joined, and holds the meadow. */
export class Script {
  readonly events: string[] = [];
  readonly session = new Session({}, (...[name]) => this.events.push(name), 0);

  constructor() {
    const welcome = write(Type.Welcome, fb.WelcomeT, { name: "Ann", entity: OWN_ENTITY, ...UDP });
    this.say(welcome, write(Type.WorldInfo, fb.WorldInfoT, WORLD), meadow());
    assert.equal(this.session.goodbye, undefined);
    this.heard();
    this.events.length = 0;
  }

  get replica() {
    assert.ok(this.session.replica);
    return this.session.replica;
  }

  say(...messages: Message[]): void {
    for (const message of messages) this.session.receive(frameOf(message), 0);
  }

  /** What the client has sent since the last call. */
  heard(nowMs = 0): Message[] {
    const reader = new FrameReader();
    reader.feed(this.session.takeOutput(nowMs));
    const messages: Message[] = [];
    for (let next = reader.next(); next; next = reader.next()) messages.push(next);
    return messages;
  }
}

const UDP = { udpToken: [0], udpKeyToServer: [0], udpKeyToClient: [0] };
