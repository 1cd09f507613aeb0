// Moving a box through blocks: sim/motion/sweep.cpp, sum for sum.
import type { Vec3 } from "../vec3.js";
import { type Collider, max, SKIN } from "./collision.js";

const MAX_STRIDE = 0.5;

/** Where a body that overlaps no block ends up after `velocity * seconds`. */
export class Sweep {
  position: Vec3;
  readonly velocity: Vec3;
  hitWall = false;
  landed = false;
  metUnloaded = false;
  private readonly maxZ: number;

  constructor(
    private readonly body: Collider,
    feet: Vec3,
    velocity: Vec3,
    seconds: number,
    private readonly stepHeight: number,
  ) {
    this.position = { ...feet };
    this.velocity = { ...velocity };
    const acrossX = Math.abs(velocity.x) * seconds;
    const acrossY = Math.abs(velocity.y) * seconds;
    this.maxZ = feet.z + stepHeight + acrossX + acrossY + SKIN;
    const strides = Math.floor(max(acrossX, acrossY) / MAX_STRIDE) + 1;
    for (let i = 0; i < strides && !this.metUnloaded; ++i) {
      this.slide("x", seconds / strides);
      this.slide("y", seconds / strides);
      this.riseOrFall(seconds / strides);
    }
  }

  private slide(axis: "x" | "y", seconds: number): void {
    const stride = this.velocity[axis] * seconds;
    if (stride === 0) return;
    const from = this.position[axis];
    let to = { ...this.position, [axis]: from + stride };
    if (!this.climb(to, max(this.stepHeight, Math.abs(stride)))) {
      this.velocity[axis] = 0;
      this.hitWall = true;
      to = { ...this.position, [axis]: this.againstWall(from, stride) };
      if (Math.abs(to[axis] - from) > Math.abs(stride) || !this.body.isFree(to)) return;
    }
    if (this.body.overlapsUnloaded(to)) this.metUnloaded = true;
    this.position = to;
  }

  private riseOrFall(seconds: number): void {
    const stride = this.velocity.z * seconds;
    const feet = this.position;
    if (stride > 0) {
      const ceiling = this.body.ceilingWithin(feet, stride);
      feet.z = ceiling === undefined ? feet.z + stride : max(feet.z, ceiling - this.body.height);
      if (ceiling !== undefined) this.velocity.z = 0;
    } else if (stride < 0) {
      const floor = this.body.floorWithin(feet, -stride);
      feet.z = floor ?? feet.z + stride;
      this.landed = floor !== undefined;
      if (this.landed) this.velocity.z = 0;
    }
  }

  // Lifts `to` onto what is in its way, if that is low enough and there is room.
  private climb(to: Vec3, allowed: number): boolean {
    const top = this.body.obstruction(to);
    if (top === undefined) return true;
    const rise = top - to.z;
    if (rise > allowed + SKIN || top > this.maxZ) return false;
    to.z = top;
    return (
      this.body.isFree(to) && this.body.ceilingWithin(this.position, rise - SKIN) === undefined
    );
  }

  private againstWall(centre: number, stride: number): number {
    const half = this.body.halfWidth;
    return stride > 0
      ? Math.floor(centre + half - SKIN) + 1 - half
      : Math.floor(centre - half + SKIN) + half;
  }
}
