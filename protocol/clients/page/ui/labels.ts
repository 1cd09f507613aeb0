// Labels that stand over places and players. They keep clear of each other and of the panels.
import type { Vec3 } from "cindertide-client";
import type { WorldView } from "../draw/world_view.js";
import { byId, make } from "./dom.js";

export interface Label {
  text: string;
  kind: "you" | "player" | "place";
  place: Vec3;
}

interface Shown {
  element: HTMLElement;
  width: number;
  height: number;
}

const STEM_PIXELS = 14;
// A label rises this many times over those in its way, and is then left out.
const MAX_RISES = 4;

const meet = (a: DOMRect, b: DOMRect) =>
  a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;

function boxesOfPanels(): DOMRect[] {
  const panels = [...document.querySelectorAll(".panel:not(#chat), #say")];
  const newest = byId("lines", HTMLElement).lastElementChild;
  if (newest && getComputedStyle(newest).opacity !== "0") panels.push(byId("log", HTMLElement));
  return panels.map((panel) => panel.getBoundingClientRect());
}

function roomFor({ width, height }: Shown, x: number, y: number, taken: DOMRect[]) {
  for (let rises = 0; rises <= MAX_RISES; ++rises) {
    const top = y - STEM_PIXELS - height - rises * (height + 2);
    const box = new DOMRect(Math.round(x - width / 2), Math.round(top), width, height);
    if (box.left < 0 || box.top < 0 || box.right > innerWidth || y > innerHeight) break;
    if (!taken.some((other) => meet(box, other))) return box;
  }
  return undefined;
}

export class Labels {
  private shown = new Map<string, Shown>();

  constructor(private readonly worldView: WorldView) {}

  /** Where there is no room for all, the first have it. */
  show(labels: Label[]): void {
    const taken = boxesOfPanels();
    const unused = this.shown;
    this.shown = new Map();
    for (const label of labels) {
      const key = `${label.kind} ${label.text}`;
      if (this.shown.has(key)) continue;
      const shown = unused.get(key) ?? { element: add(label), width: 0, height: 0 };
      unused.delete(key);
      this.shown.set(key, shown);
      this.place(shown, label.place, taken);
    }
    for (const { element } of unused.values()) element.remove();
  }

  private place(shown: Shown, place: Vec3, taken: DOMRect[]): void {
    const { element } = shown;
    // Measured once, since each measuring lays the page out again.
    if (!shown.width) [shown.width, shown.height] = [element.offsetWidth, element.offsetHeight];
    const at = this.worldView.toScreen(place);
    const box = at && roomFor(shown, at.x, at.y, taken);
    element.style.visibility = box ? "" : "hidden";
    if (!box) return;
    taken.push(box);
    element.style.transform = `translate(${box.x}px, ${box.y}px)`;
    // A risen label's stem would cross those beneath it.
    element.style.setProperty(
      "--stem",
      at.y - box.bottom > STEM_PIXELS + 1 ? "0" : `${STEM_PIXELS}px`,
    );
  }
}

function add({ text, kind }: Label): HTMLElement {
  const element = make("bdi", text);
  element.className = kind;
  return byId("labels", HTMLElement).appendChild(element);
}
