// The tour of the demo valley, putting the valley back, and the panels in windows of many sizes.
import assert from "node:assert/strict";
import { it } from "node:test";
import type { Page } from "playwright-core";
import { button, holds, inBrowser, says, welcomeOf } from "./support/browser.js";
import { type Daemon, serve, until } from "./support/project.js";

const TOURS = ["Break the dam", "Burn the forest", "Light the gas cave", "Back to the start"];
// prettier-ignore
const WINDOWS = [[390, 720], [390, 500], [600, 600], [700, 500], [701, 500], [800, 500],
  [1000, 601], [1101, 500], [1366, 650], [844, 390]];

async function ruin(daemon: Daemon): Promise<void> {
  await daemon.run("fill 32812 32721 52 32812 32721 52 stone");
  await daemon.run("fill 32742 32810 42 32750 32818 50 stone");
  await daemon.run("fill 32802 32760 48 32802 32760 48 air");
}

/** Panels and labels that cover another or leave the window, and controls that cannot be pressed. */
const faultsOfLayout = (page: Page) =>
  page.evaluate(() => {
    cindertide.game.drawFrame(performance.now() / 1000);
    const shown = (selector: string) =>
      [...document.querySelectorAll(selector)]
        .filter((it) => it.checkVisibility({ visibilityProperty: true }))
        .map((it) => ({
          it,
          name: it.id || it.textContent.trim(),
          box: it.getBoundingClientRect(),
        }));
    const panels = shown(".panel:not(#chat), #log, #say, #labels > *");
    const faults = panels.flatMap(({ name, box }, index) => {
      const covers = ({ box: other }: { box: DOMRect }) =>
        Math.min(box.right, other.right) > Math.max(box.left, other.left) &&
        Math.min(box.bottom, other.bottom) > Math.max(box.top, other.top);
      const isOut =
        box.left < 0 || box.top < 0 || box.right > innerWidth || box.bottom > innerHeight;
      const covered = panels.slice(0, index).filter(covers);
      return [
        ...covered.map((it) => `${name} covers ${it.name}`),
        ...(isOut ? [`${name} is out`] : []),
      ];
    });
    for (const { it, name, box } of shown("button, input, meter")) {
      const top = document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2);
      if (!it.contains(top)) faults.push(`${name} is out of reach`);
    }
    return faults;
  });

inBrowser("the demo valley", (browser) => {
  it("a double click is one tour, and the other buttons and the way home stay in reach", async (t) => {
    const daemon = await serve(t);
    const page = await browser.play(t, daemon, "?name=Ann");
    await until("the tour is offered", () => button(page, TOURS[0]).isEnabled());
    // To shorten the walk.
    await daemon.run("teleport Ann 32800 32728");
    await page.evaluate(() => {
      const { client } = cindertide;
      const edit = client.edit.bind(client);
      client.edit = (it) => ((document.body.title += `${it.action} ${it.cell.x},`), edit(it));
    });
    await button(page, TOURS[0]).dblclick({ delay: 150 });
    await says(page, "#damage", /^The dam is broken\.$/);
    await holds(page, "the gate is gone", () => !cindertide.client.map?.isSolid(32812, 32715, 46));
    assert.equal(await page.evaluate(() => document.body.title), "dig 32812,".repeat(49));
    assert.deepEqual(await faultsOfLayout(page), []);

    await page.getByLabel("Name", { exact: true }).focus();
    for (const name of TOURS) {
      await page.keyboard.press("Tab");
      assert.equal(await page.locator(":focus").innerText(), name);
    }
    await page.keyboard.press("Enter");
    await says(page, "#hint", /Walking there/);
    await holds(page, "it is out of the flood and home", () => {
      const { x = 0, y = 0 } = cindertide.client.player()?.position ?? {};
      return Math.hypot(x - 32768, y - 32768) < 4;
    });
  });

  it("a ruined valley says so, and an operator puts it back from the page", async (t) => {
    const daemon = await serve(t);
    await ruin(daemon);
    const page = await browser.play(t, daemon);
    await says(page, "#damage", /The dam is broken\. The forest has burnt\./);
    await button(page, "Put the valley back").click();
    await button(page, "Put it back").click();
    await says(page, "#reset", /You are not an operator.*reset-demo/s);
    const line = await page.locator("#op-line").innerText();
    assert.equal(line, `op ${(await welcomeOf(page)).identity}`);
    await daemon.run(line);
    await button(page, "Put it back").click();
    for (const name of TOURS) await button(page, name).click({ trial: true });
    assert.equal(await button(page, "Put the valley back").isVisible(), false);
  });

  it("no panel covers another in any window, and the overview shows health", async (t) => {
    const daemon = await serve(t);
    await ruin(daemon);
    const page = await browser.play(
      t,
      daemon,
      `?name=${"W".repeat(60)}`,
      await browser.profile(t, 1e9),
    );
    for (let i = 0; i < 12; ++i) await daemon.run(`say "${"words ".repeat(30)}"`);
    await says(page, "#damage", /dam.*forest.*gas/);
    const checkAll = async (state: string) => {
      for (const [width, height] of WINDOWS) {
        await page.setViewportSize({ width, height });
        assert.deepEqual(await faultsOfLayout(page), [], `${state} at ${width}x${height}`);
      }
    };
    await page.evaluate(() => {
      cindertide.worldView.draw = () => undefined;
      const hint = document.getElementById("hint");
      hint?.replaceChildren("That is too far from here. Go back to the start first.");
    });
    assert.ok(await page.locator("#health").isVisible());
    await checkAll("the overview");
    await page.evaluate(() => {
      const data = new TextEncoder().encode("Round 1 of many. ".repeat(30));
      cindertide.client.emit("gameMessage", { name: "status", data });
    });
    await button(page, "Reset the view").waitFor();
    daemon.signal("SIGSTOP");
    await says(page, "#warning", /not responding/);
    await checkAll("a game that has stalled");
    await page.evaluate(() => cindertide.client.close());
    await checkAll("a notice");
  });
});
