// The bytes that a client has received, by kind.
import { type Message, Type, wireBytes } from "./frames.js";

/** `other` has the frame headers, the catalog, pings and the rest of the session. */
export type Traffic = Record<"terrain" | "fluid" | "fire" | "entities" | "other", number>;

const KINDS: Partial<Record<Type, keyof Traffic>> = {
  [Type.CreateFire]: "fire",
  [Type.FireTick]: "fire",
  [Type.FireExtinguished]: "fire",
  [Type.FireVeto]: "fire",
  [Type.FlamesLit]: "fire",
  [Type.FlamesPutOut]: "fire",
  [Type.BlockSet]: "terrain",
  [Type.ColumnSnapshot]: "terrain",
  [Type.ColumnDropped]: "terrain",
  [Type.BoxFilled]: "terrain",
  [Type.ChunkPainted]: "terrain",
  [Type.SlopeSet]: "terrain",
  [Type.BlocksReacted]: "terrain",
  [Type.FluidUpdate]: "fluid",
  [Type.EntitySnapshot]: "entities",
  [Type.EntityDamaged]: "entities",
  [Type.EntityData]: "entities",
  [Type.PlayerState]: "entities",
};

export class TrafficCounter {
  private total = 0;
  private readonly kinds: Traffic = { terrain: 0, fluid: 0, fire: 0, entities: 0, other: 0 };
  private classified = 0;

  countStream(bytes: number): void {
    this.total += bytes;
  }

  countMessage(message: Message): void {
    const kind = KINDS[message.type];
    if (!kind) return;
    this.kinds[kind] += wireBytes(message);
    this.classified += wireBytes(message);
  }

  get bytes(): Traffic {
    return { ...this.kinds, other: this.total - this.classified };
  }
}
