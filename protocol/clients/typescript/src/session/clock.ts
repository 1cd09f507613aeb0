// The server's tick, as estimated from pings.
import { TICKS_PER_SECOND } from "../motion/motion.js";
import { ticksFrom } from "../world/entities.js";

export const TICK_MS = 1000 / TICKS_PER_SECOND;
const SAMPLES_KEPT = 8;
// The estimate runs at most this much fast or slow to mend an error, unless that is large.
const SLEW = 0.05;
const SNAP_TICKS = 30;

export class ServerClock {
  /** The latest. */
  roundTripMs: number | undefined;
  // Each is the tick of what arrives from the server at time 0.
  private readonly offsets: number[] = [];
  private offset = 0;
  private target = 0;
  private lastMs = 0;

  notePong(sentMs: number, tick: number, nowMs: number): void {
    this.roundTripMs = nowMs - sentMs;
    const offset = tick - nowMs / TICK_MS;
    if (this.offsets.push(offset) > SAMPLES_KEPT) this.offsets.shift();
    // The pong that was delayed least tells the time best.
    this.target = offset + Math.max(...this.offsets.map((each) => ticksFrom(offset, each)));
    const error = Math.abs(ticksFrom(this.offset, this.target));
    if (this.offsets.length === 1 || error > SNAP_TICKS) this.offset = this.target;
  }

  /** The tick, with a fraction, whose messages are arriving now. */
  arrivingTick(nowMs: number): number {
    const limit = (Math.max(0, nowMs - this.lastMs) / TICK_MS) * SLEW;
    this.offset += Math.max(-limit, Math.min(limit, ticksFrom(this.offset, this.target)));
    this.lastMs = nowMs;
    return this.offset + nowMs / TICK_MS;
  }
}
