// What is kept for a listener that has yet to come.
import assert from "node:assert/strict";
import { test } from "node:test";
import { BufferedEmitter } from "@client/emitter.js";

class Numbers extends BufferedEmitter<{ small: number; large: number }> {
  send(name: "small" | "large", value: number): void {
    if (!this.emitInOrder(name, value)) this.keep(name, value, name === "large" ? 1 << 20 : 0);
  }
}

test("only the latest are kept, by count and by size, and one name crowds out no other", async () => {
  const numbers = new Numbers();
  for (let i = 0; i < 100; ++i) numbers.send("large", i);
  for (let i = 0; i < 5000; ++i) numbers.send("small", i);
  const [small, large]: number[][] = [[], []];
  numbers.on("small", (it) => small.push(it)).addListener("large", (it) => large.push(it));
  await Promise.resolve();
  assert.deepEqual([small.length, small[0], large.length, large[0]], [4096, 904, 16, 84]);
});

test("a new event does not overtake those that were kept", () => {
  const [numbers, heard] = [new Numbers(), [] as number[]];
  numbers.send("small", 1);
  numbers.on("small", (it) => heard.push(it));
  numbers.send("small", 2);
  assert.deepEqual(heard, [1, 2]);
});
