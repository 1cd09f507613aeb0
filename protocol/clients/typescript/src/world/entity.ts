// A body as the client shows it.
import type { Vec3 } from "../vec3.js";
import type { EntityKind } from "./catalog.js";

export interface Entity {
  id: number;
  kind: EntityKind;
  mapId: number;
  /** The centre of its feet. */
  position: Vec3;
  /** Blocks a second. */
  velocity: Vec3;
  health: number;
  supported: boolean;
  asleep: boolean;
}
