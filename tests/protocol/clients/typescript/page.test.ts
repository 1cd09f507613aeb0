// Playing on the page, in headless Chromium, from the real daemon.
import assert from "node:assert/strict";
import { it } from "node:test";
import type { Page } from "playwright-core";
import { clickOn, holds, inBrowser, lookDownOn, says, serveFloor } from "./support/browser.js";
import { serve, until } from "./support/project.js";

async function arrive(page: Page): Promise<void> {
  await holds(page, "its view is drawn", () => {
    const { client, worldView } = cindertide;
    return client.replica?.columnCount === 9 && worldView.terrain.isDrawn(1024, 1024);
  });
}

inBrowser("playing", (browser) => {
  it("two pages join, one lights a fire and pours water, and both match the server", async (t) => {
    const daemon = await serve(t, { "net.view_radius": 1 });
    // A pen, so that the water comes to rest and can be compared, with a wooden floor beyond it.
    await daemon.run("fill 32762 32762 47 32775 32775 49 stone");
    await daemon.run("fill 32767 32767 47 32770 32770 49 air");
    await daemon.run("fill 32771 32762 48 32800 32790 49 wood");
    const ann = await browser.open(t, daemon, "?name=Ann");
    await arrive(ann);

    await ann.keyboard.press("Enter");
    await holds(ann, "she aims at the wood", () => cindertide.game.aimed?.cell.x === 32771);
    await ann.keyboard.press("3");
    await ann.mouse.click(400, 250, { delay: 0 });
    await holds(ann, "it burns", () => cindertide.client.replica?.fires.size);
    await ann.evaluate(() => cindertide.game.camera.turn(0, -1.5));
    await holds(ann, "she aims at her feet", () => cindertide.game.aimed?.cell.z === 46);
    await ann.keyboard.press("4");
    await ann.mouse.down();
    await ann.mouse.up();

    const bob = await browser.open(t, daemon, "?name=Bob");
    await arrive(bob);
    await until("the water rests", async () => {
      const { volume } = await daemon.run("count 32767 32767 47 32767 32767 47 water");
      return Number(volume) > 0;
    });
    for (const page of [ann, bob]) {
      await holds(page, "it has the water", () => cindertide.client.map?.fluidAt(32768, 32768, 47));
      await holds(
        page,
        "it has burnt wood",
        () => cindertide.client.map?.blockAt(32771, 32769, 48) === 0,
      );
      await holds(page, "it sees the other", () =>
        cindertide.client.others().some(({ kind }) => kind.name === "player"),
      );
      assert.deepEqual(await page.evaluate(() => cindertide.client.audit()), {
        columnsCompared: 9,
        differences: [],
      });
      assert.equal(await page.evaluate(() => cindertide.client.replica?.repairs), 0);
      await says(
        page,
        "#figures",
        /Ping\s+[\d.]+ ms\s+Server tick\s+[\d.]+ ms.*Fire\s+[\d.]+ k?B\/s/s,
      );
    }
    await bob.keyboard.press("t");
    await bob.keyboard.insertText("<img src=x> hello");
    await bob.keyboard.press("Enter");
    await says(ann, "#lines", /^Bob <img src=x> hello$/m);
    assert.deepEqual(browser.faults, []);
  });

  it("a pool of oil burns, and a refusal reads like a game and goes with that success", async (t) => {
    const daemon = await serveFloor(t);
    await daemon.run("fill 35 29 3 40 34 3 sand");
    await daemon.run("fill 35 29 4 40 34 4 oil");
    await daemon.run("fill 27 27 4 31 36 4 sand");
    const page = await browser.play(t, daemon);
    await lookDownOn(page, { x: 33, y: 32, z: 5 });
    await page.keyboard.press("3");
    await clickOn(page, { x: 29.5, y: 32.5, z: 5 });
    await says(page, "#hint", /^The sand cannot burn\.$/);
    await clickOn(page, { x: 36.5, y: 31.5, z: 5 });
    await holds(page, "the oil burns", () => cindertide.client.replica?.fires.size);
    await daemon.run("fill 35 29 4 40 34 4 stone");

    // On foot, the hint is read as the success comes, before its time could run out.
    await page.keyboard.press("Enter");
    await page.evaluate(() => cindertide.game.camera.turn(0, -1.5));
    await holds(page, "it aims at its feet", () => cindertide.game.aimed?.cell.z === 4);
    const hints = await page.evaluate(async () => {
      const hintAfter = async (tool: number) => {
        cindertide.game.chooseTool(tool);
        cindertide.game.useTool();
        await cindertide.client.edit({ action: "dig", cell: { x: 32 + tool, y: 35, z: 4 } });
        return document.getElementById("hint")?.textContent;
      };
      return [await hintAfter(1), await hintAfter(0)];
    });
    assert.deepEqual(hints, ["Someone or something is in the way.", ""]);
  });

  it("a click on the bank leads a swimmer out of deep water", async (t) => {
    const daemon = await serveFloor(t);
    const page = await browser.play(t, daemon);
    await daemon.run("fill 24 24 5 40 40 5 stone");
    await daemon.run("fill 28 28 1 36 36 5 air");
    await daemon.run("fill 28 28 1 36 36 4 water");
    await holds(page, "it floats", () => (cindertide.client.player()?.position.z ?? 9) < 4);
    await lookDownOn(page, { x: 33, y: 32, z: 5 });
    await clickOn(page, { x: 38.5, y: 32.5, z: 6 });
    await holds(page, "it has dug", () => cindertide.client.map?.blockAt(38, 32, 5) === 0);
    await holds(page, "it is on land", () => (cindertide.client.player()?.position.z ?? 0) >= 5);
  });
});
