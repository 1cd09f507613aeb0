// The program under test, and the files of its source. ctest says where they are.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";

// Far more than any wait takes. A slow machine only makes a test slow.
export const PATIENCE_MS = 120_000;

function setting(name: string): string {
  const value = process.env[name];
  assert.ok(value, `${name} is not set: run this test through ctest`);
  return value;
}

export const projectPath = (path: string) => join(setting("CINDERTIDE_SOURCE"), path);

/** What has a say in when a test's things are cleared away. */
export interface Scope {
  after(clear: () => unknown): void;
}

const scratchRoot = mkdtempSync(join(tmpdir(), "cindertide-web-"));
process.on("exit", () => rmSync(scratchRoot, { recursive: true, force: true }));

export const scratchFolder = () => mkdtempSync(join(scratchRoot, "test-"));

export function scriptFile(lua: string): string {
  const path = join(scratchFolder(), "game.lua");
  writeFileSync(path, lua);
  return path;
}

export async function until(what: string, holds: () => unknown): Promise<void> {
  const deadline = performance.now() + PATIENCE_MS;
  while (!(await holds())) {
    assert.ok(performance.now() < deadline, `gave up waiting until ${what}`);
    await sleep(20);
  }
}

export interface Daemon {
  port: number;
  url: string;
  /** Runs a command at its console. */
  run(command: string): Promise<Record<string, unknown>>;
  /** Sends it a signal, such as SIGSTOP. */
  signal(name: NodeJS.Signals): void;
  stop(): Promise<void>;
}

export async function serve(
  scope: Scope,
  settings: Record<string, string | number> = {},
  config = "",
) {
  const cwd = scratchFolder();
  writeFileSync(join(cwd, "config.toml"), config);
  const all = {
    "net.port": 0,
    "http.port": 0,
    "net.view_radius": 2,
    "log.level": "warning",
    ...settings,
  };
  const options = Object.entries(all).flatMap(([key, value]) => ["--set", `${key}=${value}`]);
  const child = spawn(
    setting("CINDERTIDE_PROGRAM"),
    ["serve", "--config", "config.toml", "--data", "world", ...options],
    { cwd, stdio: ["pipe", "pipe", "inherit"] },
  );
  const exited = once(child, "exit");
  const stop = async () => {
    child.kill();
    child.kill("SIGCONT");
    await exited;
  };
  scope.after(stop);
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  const reply = async () => {
    const line = await lines.next();
    assert.ok(!line.done, "the daemon has stopped");
    const parsed = JSON.parse(line.value) as Record<string, unknown>;
    assert.equal(parsed.error, undefined);
    return parsed;
  };
  const port = Number((await reply()).http_port);
  const run = (command: string) => (child.stdin.write(`${command}\n`), reply());
  const signal = (name: NodeJS.Signals) => void child.kill(name);
  return { port, url: `ws://127.0.0.1:${port}/ws`, run, signal, stop } satisfies Daemon;
}
