// Who is playing, from the server's PlayerList messages.
import { expect } from "../wire/frames.js";
import type * as fb from "../wire/schema.generated.js";
import { textOf } from "../wire/tables.js";
import type { Emit } from "../world/events.js";
import type { PlayerEvents } from "./types.js";

const MAX_PLAYERS = 1 << 20;

/** `players` has names by entity. */
export function applyPlayerList(
  players: Map<number, string>,
  { isWhole, joined, left }: fb.PlayerListT,
  emit: Emit<PlayerEvents>,
): void {
  if (isWhole) players.clear();
  for (const listed of joined) {
    const [entity, name] = [listed.entity, textOf(listed.name)];
    const formerName = players.get(entity);
    expect(players.set(entity, name).size <= MAX_PLAYERS, "there are too many players");
    if (isWhole || name === formerName) continue;
    if (formerName === undefined) emit("playerJoined", { entity, name });
    else emit("playerRenamed", { entity, name, formerName });
  }
  for (const entity of left) {
    const name = players.get(entity);
    players.delete(entity);
    if (name !== undefined) emit("playerLeft", { entity, name });
  }
  if (isWhole) emit("playersListed", new Map(players));
}
