// The tour's buttons. They keep their places whatever the camera does, and whatever has been done.
import type { TourStop } from "../play/tour.js";
import { byId, make } from "./dom.js";

export class TourPanel {
  private sights: TourStop[] = [];

  constructor(
    private readonly visit: (sight: TourStop) => void,
    goHome: () => void,
  ) {
    byId("home", HTMLElement).onclick = goHome;
  }

  show(sights: TourStop[]): void {
    const list = byId("sights", HTMLElement);
    if (sights.length !== this.sights.length) {
      const buttons = sights.map(({ text }, index) => {
        const button = make("button", text);
        button.onclick = () => this.visit(this.sights[index]);
        return button;
      });
      list.replaceChildren(...buttons);
    }
    this.sights = sights;
    sights.forEach(({ task }, index) => (list.children[index].ariaDisabled = String(!task)));
    byId("home", HTMLElement).textContent =
      sights.length > 0 ? "Back to the start" : "Reset the view";
    const damage = sights.flatMap(({ damage }) => damage ?? []).join(" ");
    const line = byId("damage", HTMLElement);
    if (line.textContent !== damage) line.textContent = damage;
    byId("put-back", HTMLElement).hidden = damage === "";
  }
}
