// The line that a game's script shows by its `status` message.
import type { Client } from "cindertide-client";
import { byId } from "./dom.js";

export function watchGameStatus(client: Client): void {
  const status = byId("game-status", HTMLElement);
  client.on("joined", () => status.replaceChildren());
  client.on("gameMessage", ({ name, data }) => {
    if (name === "status") status.textContent = new TextDecoder().decode(data);
  });
}
