// One tick of one body's motion. It gives the same bits as sim/motion/motion.cpp, which explains
// the rules, so no sum here may be rearranged. protocol/schema/motion_vectors.json holds both to it.
import { add, length, scale, subtract, type Vec3, vec3 } from "../vec3.js";
import type { EntityKind } from "../world/catalog.js";
import type { WorldMap } from "../world/world_map.js";
import { Collider, GRACE_DISTANCE, max, min, SKIN } from "./collision.js";
import { currentAt, type Immersion, immersionOf } from "./immersion.js";
import { Sweep } from "./sweep.js";

export const TICKS_PER_SECOND = 60;
const TICK_SECONDS = 1 / TICKS_PER_SECOND;
const GRAVITY = 25;
const TERMINAL_SPEED = 55;
const MAX_ALTITUDE = 65536;
const FRICTION = 0.6;
const GROUND_CONTROL = 14;
const AIR_CONTROL = 5;
const FULL_STEERING = 127;
const SLIDE_STEP = 0.5;
const WALK_STEP = 1;
const WADE_STEP = 1.25;
const MAX_DESCENT = 0.4;
const SWIMMING_SHARE = 0.5;
const WADING_LOSS = 0.4;
const SWIM_UP_SHARE = 0.75;
const SURFACE_DRAG = 4;
const FLOAT_SPEED = 0.5;
const FLOAT_BAND = 0.01;
const DRIFT_BRAKING = 0.25;

export interface Steering {
  /** The direction on the map, each from -127 to 127. A longer vector is no faster. */
  moveX: number;
  moveY: number;
  /** Jump, or swim up. */
  jump: boolean;
}

export const STILL: Readonly<Steering> = { moveX: 0, moveY: 0, jump: false };

export interface Motion {
  position: Vec3;
  velocity: Vec3;
  supported: boolean;
  /** It has not moved, since it is in a column that is not held or would have entered one. */
  waiting?: boolean;
}

const ZERO: Readonly<Vec3> = vec3(0, 0, 0);

function approach(velocity: Vec3, wanted: Vec3, change: number): Vec3 {
  const gap = vec3(wanted.x - velocity.x, wanted.y - velocity.y, 0);
  const distance = length(gap);
  if (distance <= change) return vec3(wanted.x, wanted.y, velocity.z);
  return add(velocity, scale(gap, change / distance));
}

function directionOf({ moveX, moveY }: Steering): Vec3 {
  const move = vec3(moveX, moveY, 0);
  return scale(move, 1 / max(length(move), FULL_STEERING));
}

function afterGravity(up: number, acceleration: number): number {
  const fastest = min(-TERMINAL_SPEED, up + GRAVITY * TICK_SECONDS);
  return max(up + acceleration * TICK_SECONDS, fastest);
}

class Mover {
  private fluid: Immersion = { share: 0, density: 0, drag: 0 };
  private grounded = false;

  constructor(
    private readonly body: Collider,
    private readonly kind: EntityKind,
    private readonly steering: Steering,
    private position: Vec3,
    private velocity: Vec3,
  ) {}

  run(): Motion {
    const { body, position } = this;
    const support = body.support(position);
    const wait = {
      position,
      velocity: { ...this.velocity },
      supported: support !== undefined,
      waiting: true,
    };
    if (body.overlapsUnloaded(position)) return wait;
    // Only the server frees a buried body.
    if (!body.isFree(position)) return { position, velocity: { ...ZERO }, supported: false };
    if (support !== undefined && this.velocity.z <= 0) this.standOn(support);
    this.fluid = immersionOf(body, this.position);
    this.velocity.z = this.verticalSpeed();
    if (this.velocity.z > 0) this.grounded = false;
    this.accelerateHorizontally();
    if (!this.travel()) return this.turnedBack(wait);
    return { position: this.position, velocity: this.velocity, supported: this.grounded };
  }

  private get steered(): boolean {
    return this.steering.moveX !== 0 || this.steering.moveY !== 0;
  }

  private get walks(): boolean {
    return this.kind.walkSpeed > 0;
  }

  private get atSurface(): boolean {
    return this.fluid.share > 0 && this.fluid.share < 1 - SKIN;
  }

  private lift(fluid: Immersion): number {
    if (fluid.share === 0) return -GRAVITY;
    return GRAVITY * min(fluid.density / this.kind.density - 1, 1);
  }

  private liftAt(feet: Vec3): number {
    return this.lift(immersionOf(this.body, feet));
  }

  private standOn(floor: number): void {
    const snapped = { ...this.position, z: floor };
    if (floor !== this.position.z && !this.body.isFree(snapped)) return;
    if (this.liftAt(snapped) > SKIN) return;
    this.position = snapped;
    this.velocity.z = 0;
    this.grounded = true;
  }

  private floatsHere(): boolean {
    const band = vec3(0, 0, FLOAT_BAND);
    return (
      Math.abs(this.velocity.z) < FLOAT_SPEED &&
      this.liftAt(subtract(this.position, band)) >= -SKIN &&
      this.liftAt(add(this.position, band)) <= SKIN
    );
  }

  private afterDrag(up: number): number {
    up /= 1 + (this.fluid.drag + (this.atSurface ? SURFACE_DRAG : 0)) * TICK_SECONDS;
    const surfaces =
      up > 0 &&
      this.lift(this.fluid) > 0 &&
      this.liftAt(add(this.position, vec3(0, 0, up * TICK_SECONDS))) < 0;
    return surfaces ? up / 2 : up;
  }

  private verticalSpeed(): number {
    const { walkSpeed, jumpSpeed } = this.kind;
    const { jump } = this.steering;
    const up = this.velocity.z;
    if (jump && this.fluid.share > SWIMMING_SHARE && up < walkSpeed * SWIM_UP_SHARE) {
      return min(up + walkSpeed * GROUND_CONTROL * TICK_SECONDS, walkSpeed * SWIM_UP_SHARE);
    }
    if (jump && this.grounded) return jumpSpeed;
    if (this.grounded || this.floatsHere()) return 0;
    const falling = afterGravity(up, this.lift(this.fluid));
    return this.fluid.share > 0 ? this.afterDrag(falling) : falling;
  }

  private accelerateHorizontally(): void {
    const { fluid, grounded, velocity } = this;
    const { walkSpeed } = this.kind;
    const current = fluid.share > 0 ? currentAt(this.body, this.position) : ZERO;
    if (fluid.share > 0) {
      const kept = 1 / (1 + fluid.drag * TICK_SECONDS);
      velocity.x = current.x + (velocity.x - current.x) * kept;
      velocity.y = current.y + (velocity.y - current.y) * kept;
    }
    if (this.steered || (grounded && this.walks)) {
      const speed = walkSpeed * (1 - WADING_LOSS * fluid.share);
      const control = grounded ? GROUND_CONTROL : AIR_CONTROL;
      const wanted = add(scale(directionOf(this.steering), speed), scale(current, fluid.share));
      this.velocity = approach(velocity, wanted, walkSpeed * control * TICK_SECONDS);
    } else if (grounded) {
      const braking = max(-this.lift(fluid) * FRICTION, DRIFT_BRAKING);
      this.velocity = approach(velocity, ZERO, braking * TICK_SECONDS);
    } else if (current.x === 0 && current.y === 0 && (fluid.share > 0 || this.floatsHere())) {
      this.velocity = approach(velocity, ZERO, DRIFT_BRAKING * TICK_SECONDS);
    }
  }

  private stepHeight(): number {
    if (this.walks && this.atSurface) return WADE_STEP;
    if (!this.grounded) return 0;
    return this.walks ? WALK_STEP : SLIDE_STEP;
  }

  // False if the way leads into a column that is not held.
  private travel(): boolean {
    const from = this.position;
    const swept = new Sweep(this.body, from, this.velocity, TICK_SECONDS, this.stepHeight());
    if (swept.metUnloaded) return false;
    const { position, velocity } = swept;
    const across = Math.abs(position.x - from.x) + Math.abs(position.y - from.y);
    this.grounded ||= swept.landed;
    if (this.grounded && across > 0) {
      const floor = this.body.floorWithin(position, GRACE_DISTANCE + min(across, MAX_DESCENT));
      position.z = floor ?? position.z;
      this.grounded = floor !== undefined;
    }
    if (swept.hitWall && this.steered && !this.grounded && this.atSurface) {
      velocity.z = max(velocity.z, this.kind.walkSpeed * SWIM_UP_SHARE);
    }
    if (position.z > MAX_ALTITUDE) [position.z, velocity.z] = [MAX_ALTITUDE, 0];
    [this.position, this.velocity] = [position, velocity];
    return true;
  }

  private turnedBack(wait: Motion): Motion {
    const { x, y, z } = wait.velocity;
    const against = this.steering.moveX * x + this.steering.moveY * y < 0;
    return against ? { ...wait, velocity: vec3(0, 0, z) } : wait;
  }
}

/** What the server's next tick does to a body, given the same map and steering. */
export function moveBody(
  map: WorldMap,
  kind: EntityKind,
  from: Motion,
  steering: Steering,
): Motion {
  const used = kind.walkSpeed > 0 ? steering : STILL;
  return new Mover(new Collider(map, kind), kind, used, from.position, { ...from.velocity }).run();
}
