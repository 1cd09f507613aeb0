// A session against a scripted server: framing, refusals, entities and the clock.
import assert from "node:assert/strict";
import { test } from "node:test";
import { ServerClock, TICK_MS } from "@client/session/clock.js";
import { Session } from "@client/session/session.js";
import { concat, frameOf, type Message, Type } from "@client/wire/frames.js";
import * as fb from "@client/wire/schema.generated.js";
import { read, write } from "@client/wire/tables.js";
import { bare, GRASS, KEY, meadow, Script, snapshot, zstdOf } from "./support/script.js";

const NEXT = new fb.ColumnKeyT(0, 1, 0);
const CREATE_FIRE_7 = bare(Type.CreateFire, 0, 0, 0, 0, 0, 9, 0, 5, 0, 0, 0, 7);
const fluid = (cells: number[], whole = false) =>
  write(Type.FluidUpdate, fb.FluidUpdateT, { column: KEY, chunkZ: 1, whole, cells });

test("a message in parts arrives whole, wherever the stream is cut", () => {
  const { type, body } = meadow({ column: NEXT });
  const pieces = [
    { type: Type.Part, body: body.subarray(0, 9) },
    { type, body: body.subarray(9) },
  ];
  const bytes = concat(pieces.map(frameOf));
  for (let cut = 0; cut < bytes.length; ++cut) {
    const { session, events } = new Script();
    session.receive(bytes.subarray(0, cut), 0);
    assert.deepEqual(events, []);
    session.receive(bytes.subarray(cut), 0);
    assert.deepEqual(events, ["columnAdded"]);
  }
});

test("a fire costs 13 bytes to start and 5 a step", () => {
  const script = new Script();
  script.say(CREATE_FIRE_7);
  script.session.receive(Uint8Array.of(0, 5, 0, 0, 1, 3, 2, 0, 0, 0, 7), 0);
  assert.equal(script.replica.map(0).flameAt(5, 9, 31)?.intensity, 204 - 34);
  script.say(bare(Type.FireExtinguished, 0, 0, 0, 7));
  assert.equal(script.replica.map(0).flameAt(5, 9, 31), undefined);
  assert.deepEqual(script.events, ["fireStarted", "fireStepped", "fireEnded"]);
  assert.equal(script.session.traffic.bytes.fire, 13 + 5 + 5);
});

test("fluid differences add modulo 256, and a whole state replaces them", () => {
  const script = new Script();
  const amountAfter = (message: Message) => (
    script.say(message),
    script.replica.map(0).fluidAt(3, 3, 40)?.amount
  );
  assert.equal(amountAfter(fluid(zstdOf(0x1f))), 255);
  assert.equal(amountAfter(fluid(zstdOf(0xf3))), 40);
  assert.equal(amountAfter(fluid([])), 40);
  assert.equal(amountAfter(fluid([], true)), undefined);
});

test("a failed check asks for a repair", () => {
  const script = new Script();
  script.say(write(Type.ColumnCheck, fb.ColumnCheckT, { column: KEY, hash: 1 }));
  assert.deepEqual(
    script.heard().map(({ type }) => type),
    [Type.RepairRequest],
  );
  assert.deepEqual([script.events, script.replica.repairs], [["repair"], 1]);
});

test("a view reset forgets columns and fires, and keeps entities", () => {
  const script = new Script();
  script.say(CREATE_FIRE_7, snapshot(1, 0, [9, 1, 0]), bare(Type.ViewReset));
  const { columnCount, fires, entities } = script.replica;
  assert.deepEqual([columnCount, fires.size, entities.at(0).length], [0, 0, 1]);
  script.say(meadow());
  assert.equal(script.replica.map(0).blockAt(0, 0, 0), GRASS);
});

test("a newer server's optional messages are skipped, before and after joining", () => {
  const types = Array.from({ length: 0xe0 }, (_, i) => 0x20 + i).filter((it) => !(it in Type));
  const unknown = concat(types.map((type) => frameOf(bare(type, 1, 2, 3))));
  const script = new Script();
  for (const session of [new Session({}, () => undefined, 0), script.session]) {
    session.receive(unknown, 0);
    assert.equal(session.goodbye, undefined);
  }
  script.say(CREATE_FIRE_7);
  assert.deepEqual(script.events, ["fireStarted"]);
});

test("an unknown message that is needed to stay in sync says to upgrade", () => {
  const script = new Script();
  script.say(bare(0x1f as Type, 1));
  assert.equal(script.session.goodbye?.reason, "wrongVersion");
  assert.match(script.session.goodbye.text, /^message 0x1f .*: upgrade the client$/);
});

test("unknown causes, verdicts, reasons and entity fields lose nothing that is known", () => {
  const script = new Script();
  const NEW = Number("99");
  const results: unknown[] = [];
  script.session.edit({ action: "dig", cell: { x: 1, y: 1, z: 1 } }, (it) => results.push(it));
  script.say(
    write(Type.BlocksReacted, fb.BlocksReactedT, { column: KEY, cause: NEW, cells: [0] }),
    write(Type.EntityDamaged, fb.EntityDamagedT, { cause: NEW }),
    write(Type.EditResult, fb.EditResultT, { verdict: NEW, text: "too wet" }),
    // Entity 2 has x and fields 10 and 31, and entity 3 follows it.
    snapshot(1, 0, [2, 1, 0x81, 0x88, 0x80, 0x80, 8, 0x80, 1, 0xff, 1, 7, 3, 1, 1, 0x80, 2]),
    write(Type.Goodbye, fb.GoodbyeT, { reason: NEW, text: "closed for winter" }),
  );
  assert.equal(script.replica.map(0).blockAt(0, 0, 0), 0);
  assert.deepEqual(results, [{ verdict: "unknown", text: "too wet" }]);
  assert.deepEqual(
    script.replica.entities.at(0).map(({ position }) => position.x),
    [1, 2],
  );
  assert.deepEqual(script.session.goodbye, { reason: "unknown", text: "closed for winter" });
});

const REFUSED: [Message | number[], RegExp][] = [
  [[0, 0, 0, 0, 0, 0], /frame is empty/],
  [[0x40, 0, 0, 0, 0, 0], /over 16384/],
  [[0, 3, 0, 0, 0, 0, 2, 0, 0], /cut short/],
  [bare(Type.Hello), /not a message for a client/],
  [bare(Type.BoxFilled, 255, 255, 0, 0), /outside itself/],
  [bare(Type.FireTick, 0, 0, 0, 8), /no fire 8/],
  [bare(Type.BlockSet, 0, 0, 0, 0, 0, 0, 0, 40, 0, 0, 0, 1), /not held/],
  [bare(Type.BlockSet, 0, 0, 0, 0, 0, 0, 0, 0, 0, 64, 0, 1), /above the map/],
  [bare(Type.BlockSet, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 2), /not in the catalog/],
  [bare(Type.BlockSet, 0, 0, 0, 3, 0, 0, 0, 0, 0, 0, 0, 1), /no map 3/],
  [meadow(), /already held/],
  [meadow({ column: new fb.ColumnKeyT(0, 2, 0) }), /off the map/],
  [meadow({ column: NEXT, slopes: [new fb.SlopedCellT(0, NaN, 0)] }), /not finite/],
  [fluid(zstdOf(0x2f)), /fluid is not in the catalog/],
  [fluid(zstdOf(0x1f, 2 ** 30)), /wrong size/],
  [snapshot(5, 0, [9, 3, 0]), /no state from snapshot 3/],
  [snapshot(5, 0, [9, 1, 1]), /cut short/],
];

test("what is broken ends the session, and the server is told why", () => {
  for (const [input, reason] of REFUSED) {
    const script = new Script();
    script.session.receive(Array.isArray(input) ? Uint8Array.from(input) : frameOf(input), 0);
    assert.equal(script.session.goodbye?.reason, "malformed", String(reason));
    assert.match(String(read(fb.Goodbye, script.heard()[0].body).text), reason);
  }
});

test("no damaged byte makes a session throw or hang", () => {
  const chunks = [new fb.ChunkSnapshotT(0, zstdOf(1), zstdOf(0x12)), new fb.ChunkSnapshotT(0)];
  const bytes = frameOf(meadow({ column: NEXT, chunks, slopes: [new fb.SlopedCellT(4, 1, 0)] }));
  let refused = 0;
  for (const value of [0x00, 0x7f, 0xff]) {
    for (let at = 0; at < bytes.length; ++at) {
      const { session } = new Script();
      session.receive(
        bytes.map((byte, i) => (i === at ? value : byte)),
        0,
      );
      if (session.goodbye) ++refused;
    }
  }
  assert.ok(refused > 100);
});

test("an edit that the session outlives is interrupted, and a silent server is given up", () => {
  const script = new Script();
  const verdicts: string[] = [];
  script.session.edit({ action: "dig", cell: { x: 1, y: 1, z: 1 } }, (it) =>
    verdicts.push(it.verdict),
  );
  script.heard(30_001);
  assert.deepEqual([verdicts, script.session.goodbye?.reason], [["interrupted"], "silent"]);
});

test("an entity's data is replaced whole, and forgotten when it has no fields", () => {
  const script = new Script();
  const keysAfter = (...keys: string[]) => {
    const fields = keys.map((key) => new fb.EntityFieldT(key, [1]));
    script.say(write(Type.EntityData, fb.EntityDataT, { entity: 4, fields }));
    return [...script.session.entityData].map(([id, data]) => [id, ...data.keys()]);
  };
  assert.deepEqual(keysAfter("team", "__proto__"), [[4, "team", "__proto__"]]);
  assert.deepEqual(keysAfter("hat"), [[4, "hat"]]);
  assert.deepEqual(keysAfter(), []);
});

test("entity records apply to their baselines, and are acknowledged", () => {
  const script = new Script();
  script.say(
    snapshot(10, 0, [0xac, 2, 1, 3, 0x80, 1, 0x80, 1]),
    snapshot(11, 3, [0xac, 2, 2, 1, 2]),
  );
  script.say(snapshot(13, 6, [0xac, 2, 4, 3, 0x20, 5]), snapshot(12, 3, [0xac, 2, 0]));
  assert.deepEqual(script.replica.entities.latest(300)?.position, { x: 80 / 64, y: 61 / 64, z: 0 });
  assert.deepEqual(read(fb.EntityAck, script.heard()[0].body), new fb.EntityAckT(13n, 0b110));
  script.say(snapshot(14, 9, [0xac, 2, 0]));
  assert.deepEqual(script.events, ["entityAdded", "entityRemoved"]);
});

test("a body is drawn between its snapshots, across the wrap of ticks, but not along a teleport", () => {
  const script = new Script();
  const xAt = (tick: number) => script.replica.entities.at(tick)[0].position.x;
  script.say(snapshot(1, 2 ** 32 - 600, [9, 1, 0]), snapshot(2, 1, [9, 2, 1, 96]));
  assert.deepEqual([-300, -2, -0.5, 1, 50].map(xAt), [0, 0, 0.375, 0.75, 0.75]);
  script.say(snapshot(3, 4, [9, 2, 1, 0x80, 0x40]));
  assert.deepEqual([3.9, 4].map(xAt), [0.75, 64.75]);
});

test("the clock follows the least delayed pong, and never runs backward to mend a small error", () => {
  const clock = new ServerClock();
  clock.notePong(0, 100, 10 * TICK_MS);
  clock.notePong(0, 130, 35 * TICK_MS);
  clock.notePong(0, 160, 80 * TICK_MS);
  const ticks = Array.from({ length: 200 }, (_, i) => clock.arrivingTick((80 + i) * TICK_MS));
  assert.ok(ticks.every((tick, i) => i === 0 || Math.abs(tick - ticks[i - 1] - 1) < 0.06));
  assert.ok(Math.abs(ticks[199] - (279 + 95)) < 1e-6);
});
