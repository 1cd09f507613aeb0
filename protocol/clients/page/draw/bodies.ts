// Players and other bodies, as figures of boxes, all drawn in one call.
import type { Entity, EntityKind } from "cindertide-client";
import * as three from "three";
import type { Light } from "./light.js";
import fragmentShader from "./shaders/bodies.frag.glsl";
import vertexShader from "./shaders/bodies.vert.glsl";

/** In shares of the body's width and height. It faces along x. */
interface Part {
  centre: [number, number, number];
  size: [number, number, number];
  /** A colour of its own, or else a brightness of the kind's. */
  colour?: number;
  brightness?: number;
  /** How it swings from its top in a walk. */
  swing?: number;
}

const SIDES = [-1, 1];

const WALKER: Part[] = [
  { centre: [0, 0, 0.58], size: [0.5, 0.8, 0.36] },
  { centre: [0, 0, 0.87], size: [0.68, 0.68, 0.22], colour: 0xe8bd98 },
  { centre: [-0.04, 0, 0.97], size: [0.74, 0.74, 0.08], brightness: 0.45 },
  ...SIDES.flatMap((side): Part[] => [
    { centre: [0.34, side * 0.15, 0.88], size: [0.03, 0.1, 0.04], colour: 0x1c1c22 },
    { centre: [0, side * 0.21, 0.2], size: [0.4, 0.37, 0.4], colour: 0x39455e, swing: side },
    { centre: [0, side * 0.55, 0.57], size: [0.32, 0.27, 0.36], brightness: 0.75, swing: -side },
  ]),
];

const CRATE: Part[] = [
  { centre: [0, 0, 0.5], size: [0.92, 0.92, 0.92] },
  ...SIDES.flatMap((a) =>
    SIDES.flatMap((b): Part[] => [
      { centre: [a * 0.43, b * 0.43, 0.5], size: [0.14, 0.14, 1], brightness: 0.5 },
      { centre: [0, a * 0.43, 0.5 + b * 0.43], size: [0.72, 0.14, 0.14], brightness: 0.5 },
      { centre: [a * 0.43, 0, 0.5 + b * 0.43], size: [0.14, 0.72, 0.14], brightness: 0.5 },
    ]),
  ),
];

const BOULDER: Part[] = [
  { centre: [0, 0, 0.5], size: [1, 0.72, 0.72] },
  { centre: [0, 0, 0.5], size: [0.7, 1, 0.7], brightness: 0.85 },
  { centre: [0, 0, 0.5], size: [0.74, 0.74, 1], brightness: 1.1 },
];

function figureOf(kind: EntityKind): Part[] {
  if (kind.walkSpeed > 0) return WALKER;
  return kind.density > 1000 ? BOULDER : CRATE;
}

const MAX_PARTS = 32768;

export class Bodies {
  readonly mesh: three.InstancedMesh;
  // The way that each last walked.
  private headings = new Map<number, number>();
  private readonly figure = new three.Object3D();
  private readonly part = new three.Object3D();
  private readonly colour = new three.Color();

  constructor(light: Light) {
    const material = light.material(vertexShader, fragmentShader);
    this.mesh = new three.InstancedMesh(new three.BoxGeometry(), material, MAX_PARTS);
    this.mesh.frustumCulled = false;
    this.mesh.setColorAt(0, this.colour);
    this.mesh.count = 0;
  }

  /** `origin` is the scene's, on the map. */
  show(entities: Entity[], origin: three.Vector3, seconds: number): void {
    const headings = new Map<number, number>();
    this.mesh.count = 0;
    for (const { id, kind, position, velocity } of entities) {
      const speed = kind.walkSpeed > 0 ? Math.hypot(velocity.x, velocity.y) : 0;
      const heading = speed > 0.5 ? Math.atan2(velocity.y, velocity.x) : this.headings.get(id);
      headings.set(id, heading ?? 0);
      this.figure.position.copy(position).sub(origin);
      this.figure.rotation.z = heading ?? 0;
      this.figure.updateMatrix();
      const stride = Math.min(speed / 5, 1) * 0.7 * Math.sin(seconds * 10 + id);
      for (const part of figureOf(kind)) this.addPart(kind, part, stride);
    }
    this.headings = headings;
    for (const attribute of [this.mesh.instanceMatrix, this.mesh.instanceColor]) {
      attribute?.addUpdateRange(0, attribute.itemSize * Math.max(1, this.mesh.count));
      if (attribute) attribute.needsUpdate = true;
    }
  }

  private addPart(kind: EntityKind, shape: Part, stride: number): void {
    if (this.mesh.count === MAX_PARTS) return;
    const { part, colour } = this;
    const size = { x: kind.width, y: kind.width, z: kind.height };
    const angle = (shape.swing ?? 0) * stride;
    part.scale.fromArray(shape.size).multiply(size);
    part.position.fromArray(shape.centre).multiply(size);
    part.position.x -= (Math.sin(angle) * part.scale.z) / 2;
    part.position.z += ((1 - Math.cos(angle)) * part.scale.z) / 2;
    part.rotation.y = angle;
    part.updateMatrix();
    colour.setHex(shape.colour ?? kind.colour).multiplyScalar(shape.brightness ?? 1);
    this.mesh.setColorAt(this.mesh.count, colour);
    this.mesh.setMatrixAt(this.mesh.count++, part.matrix.premultiply(this.figure.matrix));
  }
}
