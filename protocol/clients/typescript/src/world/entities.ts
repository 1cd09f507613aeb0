// Entities, from the server's snapshots, and where to draw them between two.
import { distance, length, lerp, scale, vec3 } from "../vec3.js";
import { expect, type Message, Type } from "../wire/frames.js";
import * as fb from "../wire/schema.generated.js";
import { write } from "../wire/tables.js";
import type { Catalog } from "./catalog.js";
import type { Entity } from "./entity.js";
import type { Emit, WorldEvents } from "./events.js";

interface State {
  snapshot: bigint;
  tick: number;
  fields: Int32Array;
  entity: Entity;
}

const FIELDS = 10;
const STATES_KEPT = 32;
const TICKS_PER_SNAPSHOT = 3;
const MAX_ENTITIES = 1 << 20;
// Blocks past what its speed explains, beyond which a move is shown as a jump.
const TELEPORT_MARGIN = 4;

function* numbersOf(bytes: number[]): Generator<number, void> {
  let [value, weight] = [0, 1];
  for (const byte of bytes) {
    value += (byte & 127) * weight;
    weight *= 128;
    if (byte & 128) continue;
    expect(Number.isSafeInteger(value), "a number in an entity record is too large");
    yield value;
    [value, weight] = [0, 1];
  }
  expect(weight === 1, "an entity record is cut short");
}

function between(from: State, to: State, tick: number): Entity {
  const [a, b] = [from.entity, to.entity];
  const gap = (to.tick - from.tick) | 0;
  // A body at rest gets no snapshots, so its move began just before the snapshot that shows it.
  const ticks = Math.max(1, length(a.velocity) > 0 ? gap : Math.min(gap, TICKS_PER_SNAPSHOT));
  const reach = (Math.max(length(a.velocity), length(b.velocity)) * ticks) / 60 + TELEPORT_MARGIN;
  if (a.mapId !== b.mapId || distance(a.position, b.position) > reach) return a;
  const share = Math.max(0, 1 - ticksFrom(tick, to.tick) / ticks);
  const position = lerp(a.position, b.position, share);
  return { ...a, position, velocity: lerp(a.velocity, b.velocity, share) };
}

/** For ticks that wrap at 2^32, and may have fractions. */
export function ticksFrom(start: number, end: number): number {
  const gap = end - start;
  return gap - Math.round(gap / 2 ** 32) * 2 ** 32;
}

export class Entities {
  // Oldest first, and never empty.
  private readonly states = new Map<number, State[]>();
  private newest = 0n;
  private earlier = 0;
  private ackOwed = false;

  /** @internal */
  constructor(
    private readonly catalog: Catalog,
    private readonly emit: Emit<WorldEvents>,
  ) {}

  /** As the server last told of it. */
  latest(id: number): Entity | undefined {
    return this.states.get(id)?.at(-1)?.entity;
  }

  /** Each as it was at that tick, which may have a fraction. None is guessed past its last state. */
  at(tick: number): Entity[] {
    return Array.from(this.states.values(), (states) => {
      let next = states.length;
      while (next > 0 && ticksFrom(tick, states[next - 1].tick) > 0) --next;
      if (next === 0) return states[0].entity;
      const before = states[next - 1];
      return next === states.length ? before.entity : between(before, states[next], tick);
    });
  }

  /** @internal False if it is not newer than all before. */
  apply(snapshot: fb.EntitySnapshotT): boolean {
    if (snapshot.number <= this.newest) return false;
    const numbers = numbersOf(snapshot.records);
    const next = () => {
      const { done, value } = numbers.next();
      expect(!done, "an entity record is cut short");
      return value;
    };
    for (const id of numbers) this.applyRecord(snapshot, id, next);
    const gap = snapshot.number - this.newest;
    const stale = this.newest === 0n || gap > 32n;
    this.earlier = stale ? 0 : ((this.earlier << 1) | 1) << (Number(gap) - 1);
    this.newest = snapshot.number;
    return (this.ackOwed = true);
  }

  /** @internal */
  takeAck(): Message | undefined {
    if (!this.ackOwed) return undefined;
    this.ackOwed = false;
    return write(Type.EntityAck, fb.EntityAckT, { newest: this.newest, earlier: this.earlier });
  }

  private applyRecord({ number, tick }: fb.EntitySnapshotT, id: number, next: () => number): void {
    const baseline = next();
    if (baseline === 0) {
      const entity = this.latest(id);
      this.states.delete(id);
      if (entity) this.emit("entityRemoved", { entity });
      return;
    }
    const states = this.states.get(id) ?? [];
    const fields = new Int32Array(FIELDS);
    if (baseline > 1) {
      const wanted = number - BigInt(baseline - 1);
      const start = states.find(({ snapshot }) => snapshot === wanted);
      expect(start, `entity ${id} has no state from snapshot ${wanted}`);
      fields.set(start.fields);
    }
    for (let field = 0, mask = next(); mask !== 0; ++field, mask >>>= 1) {
      const zigzag = mask & 1 ? next() : 0;
      // A newer server's extra fields are read and dropped.
      if (field < FIELDS) fields[field] += (zigzag >>> 1) ^ -(zigzag & 1);
    }
    const entity = this.entityOf(id, fields);
    if (states.length === 0) this.emit("entityAdded", { entity });
    if (states.push({ snapshot: number, tick, fields, entity }) > STATES_KEPT) states.shift();
    expect(this.states.set(id, states).size <= MAX_ENTITIES, "there are too many entities");
  }

  private entityOf(id: number, fields: Int32Array): Entity {
    const [x, y, z, speedX, speedY, speedZ, flags, health, kind, mapId] = fields;
    expect(kind in this.catalog.entityKinds, `entity ${id} is of an unknown kind`);
    return {
      id,
      kind: this.catalog.entityKinds[kind],
      mapId: mapId >>> 0,
      position: scale(vec3(x, y, z), 1 / 64),
      velocity: scale(vec3(speedX, speedY, speedZ), 1 / 16),
      health: health / 16,
      supported: (flags & 1) !== 0,
      asleep: (flags & 2) !== 0,
    };
  }
}
