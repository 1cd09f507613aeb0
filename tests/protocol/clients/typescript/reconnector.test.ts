// Where a client goes after each way that a connection can end, and which secrets go with it.
import assert from "node:assert/strict";
import { test } from "node:test";
import type { Goodbye, Welcome } from "cindertide-client";
import { Reconnector } from "@client/session/reconnector.js";

const [FIRST, OTHER] = ["wss://first.test/ws", "wss://other.test/ws"];
const LOGIN = { credential: "secret", guestKey: "guest" };

const welcome = (resumeKey: string, guestKey = "") =>
  ({ resumeKey, guestKey, resumeSeconds: 60 }) as Welcome;

function start(reconnects = true) {
  const reconnector = new Reconnector(FIRST, { credential: "secret" }, reconnects);
  reconnector.noteWelcome(welcome("first key", "guest"));
  const end = (reason: Goodbye["reason"], nowMs = 0, websocket?: string) => {
    const transfer =
      websocket === undefined ? undefined : { server: "", websocket, ticket: "ticket" };
    const when = reconnector.plan({ reason, text: "" }, transfer, nowMs);
    return when === "never" ? [when] : [when, reconnector.url, reconnector.hello];
  };
  return { reconnector, end };
}

const RESUMES = ["later", FIRST, { resumeKey: "first key" }];

test("a dropped client resumes while its player is kept, and then logs in as the same guest", () => {
  const { end } = start();
  assert.deepEqual(end("connectionLost", 1000), RESUMES);
  assert.deepEqual(end("serverFull", 60_000), RESUMES);
  assert.deepEqual(end("connectionLost", 61_000), ["later", FIRST, LOGIN]);
  assert.deepEqual(start().end("cannotResume"), ["now", FIRST, LOGIN]);
});

test("a kick, a takeover and a goodbye of its own are final", () => {
  for (const reason of ["kicked", "banned", "replaced", "left", "malformed", "unknown"] as const) {
    assert.deepEqual(start().end(reason), ["never"]);
  }
  assert.deepEqual(start(false).end("connectionLost"), ["never"]);
});

test("another server is shown a ticket and its own resume key, and never the login", () => {
  const { reconnector, end } = start();
  assert.deepEqual(end("transferred", 0, OTHER), ["now", OTHER, { ticket: "ticket" }]);
  reconnector.noteWelcome(welcome("other key"));
  assert.deepEqual(end("connectionLost"), ["later", OTHER, { resumeKey: "other key" }]);
  assert.deepEqual(end("cannotResume"), ["now", FIRST, LOGIN]);
});

test("a transfer that fails, drops TLS or never ends goes back", () => {
  const failing = start(false);
  failing.end("transferred", 0, OTHER);
  assert.deepEqual(failing.end("badTicket"), RESUMES);
  for (const url of ["ws://other.test/ws", "https://other.test/", ""]) {
    assert.deepEqual(start().end("transferred", 0, url), RESUMES);
  }
  const { end } = start();
  for (let hop = 0; hop < 8; ++hop) assert.equal(end("transferred", 0, OTHER)[0], "now");
  assert.deepEqual(end("transferred", 0, OTHER), RESUMES);
});

test("a credential goes only where no network can read it, however the host is written", () => {
  const mayConnect = (url: string, login: object = { credential: "secret" }, allows = false) =>
    new Reconnector(url, login, true, allows).mayConnect(url);
  const near = ["localhost", "LOCALHOST:1", "127.0.0.1", "127.9", "[::1]", "[::ffff:127.0.0.1]"];
  for (const host of near) assert.ok(mayConnect(`ws://${host}/ws`), host);
  const far = ["a.test", "192.0.2.1", "127.0.0.1.a.test", "localhost.test", "localhost@a.test"];
  for (const host of [...far, "a.test#@localhost", "[2001:db8::1]", "[::ffff:192.0.2.1]"]) {
    const url = `ws://${host}/ws`;
    assert.ok(!mayConnect(url), host);
    assert.ok(mayConnect(`wss://${host}/ws`) && mayConnect(url, { guestKey: "guest" }), host);
    assert.ok(mayConnect(url, { credential: "secret" }, true), host);
  }
});

test("a ticket that stands for a credential does not leave the machine in clear", () => {
  const home = "ws://localhost/ws";
  const reconnector = new Reconnector(home, { credential: "secret" }, true);
  reconnector.noteWelcome(welcome("key"));
  const transfer = { server: "", websocket: "ws://other.test/ws", ticket: "ticket" };
  reconnector.plan({ reason: "transferred", text: "" }, transfer, 0);
  assert.deepEqual([reconnector.url, reconnector.hello], [home, { resumeKey: "key" }]);
});
