// The player's own body, moved at once by each input and corrected when the server disagrees.
import { type Motion, moveBody, type Steering, TICKS_PER_SECOND } from "../motion/motion.js";
import { add, length, lerp, scale, subtract, type Vec3, vec3 } from "../vec3.js";
import type { EntityKind } from "../world/catalog.js";
import { ticksFrom } from "../world/entities.js";
import type { WorldMap } from "../world/world_map.js";

// With this many inputs unconfirmed, the player stops moving until the server answers.
const MAX_PENDING = 4 * TICKS_PER_SECOND;
// A correction is shown gradually, unless it is of more blocks than this.
const TELEPORT_BLOCKS = 4;
const ERROR_KEPT_PER_TICK = 0.85;
const NO_ERROR = vec3(0, 0, 0);

/** The body after the server's step of `tick`, and the last input that it had applied. */
export interface PlayerState {
  tick: number;
  input: number | undefined;
  map: WorldMap;
  kind: EntityKind;
  motion: Motion;
}

const equal = (a: Vec3, b: Vec3) => a.x === b.x && a.y === b.y && a.z === b.z;
const same = (a: Motion, b: Motion) =>
  equal(a.position, b.position) && equal(a.velocity, b.velocity);
const idle = (it: Steering) => it.moveX === 0 && it.moveY === 0 && !it.jump;

export class Prediction {
  /** After the newest input. */
  motion: Motion;
  newestInput: number | undefined;
  mispredictions = 0;
  private readonly pending: { number: number; steering: Steering; after: Motion }[] = [];
  // The newest input was no steering, and changed nothing.
  private atRest = true;
  // The server's body stays where the prediction would not, as when rounded fluid shows a current.
  private anchored = false;
  private lastPosition: Vec3;
  private error = NO_ERROR;

  constructor(public confirmed: PlayerState) {
    this.motion = confirmed.motion;
    this.lastPosition = confirmed.motion.position;
  }

  /** One tick. Gives the input's number, unless it would change nothing and need not be sent. */
  step(steering: Steering): number | undefined {
    this.lastPosition = this.motion.position;
    this.error = length(this.error) < 1e-3 ? NO_ERROR : scale(this.error, ERROR_KEPT_PER_TICK);
    if (this.pending.length === MAX_PENDING) return undefined;
    const after = this.moved(this.motion, steering);
    const unchanged = same(after, this.motion);
    const rests = unchanged && idle(steering);
    this.motion = after;
    if ((unchanged && after.waiting) || (rests && this.atRest)) return undefined;
    this.atRest = rests;
    this.newestInput = ((this.newestInput ?? 0) + 1) >>> 0;
    this.pending.push({ number: this.newestInput, steering, after });
    return this.newestInput;
  }

  reconcile(state: PlayerState): void {
    const last = this.confirmed;
    if (ticksFrom(last.tick, state.tick) <= 0) return;
    this.confirmed = state;
    const applied = this.pending.splice(
      0,
      this.pending.findIndex((it) => it.number === state.input) + 1,
    );
    if (state.map === last.map && same(applied.at(-1)?.after ?? last.motion, state.motion)) return;
    ++this.mispredictions;
    const wrong = this.motion.position;
    this.motion = state.motion;
    this.anchored =
      state.map === last.map &&
      same(last.motion, state.motion) &&
      length(state.motion.velocity) === 0;
    for (const each of this.pending)
      this.motion = each.after = this.moved(this.motion, each.steering);
    const jump = subtract(this.motion.position, wrong);
    this.lastPosition = add(this.lastPosition, jump);
    this.error = subtract(this.error, jump);
    if (state.map !== last.map || length(this.error) > TELEPORT_BLOCKS) this.error = NO_ERROR;
  }

  /** Where to draw it, when that share of the next tick has passed. */
  shownPosition(share: number): Vec3 {
    const error = scale(this.error, 1 - share * (1 - ERROR_KEPT_PER_TICK));
    return add(lerp(this.lastPosition, this.motion.position, share), error);
  }

  private moved(from: Motion, steering: Steering): Motion {
    this.anchored &&= idle(steering);
    if (this.anchored) return from;
    return moveBody(this.confirmed.map, this.confirmed.kind, from, steering);
  }
}
