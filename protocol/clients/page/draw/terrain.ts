// Keeps a mesh for each chunk of a map. A worker makes them, nearest first.
import {
  add,
  type Box,
  type Column,
  distance,
  forEachCell,
  scale,
  vec3,
  type Vec3,
  type WorldMap,
} from "cindertide-client";
import * as three from "three";
import type { Meshed, Request } from "../mesh/jobs.js";
import { paletteOf } from "../mesh/palette.js";
import type { Quads } from "../mesh/quads.js";
import { BELOW, EDGE, sampleChunk } from "../mesh/sample.js";
import { CASTS_SHADOW, type Light } from "./light.js";
import blocksShader from "./shaders/blocks.frag.glsl";
import fluidsShader from "./shaders/fluids.frag.glsl";
import quadsShader from "./shaders/quads.vert.glsl";

const JOBS_IN_FLIGHT = 6;
// The server's interval between two states of a fluid.
const SETTLE_MS = 200;
const BOUNDS = new three.Sphere(new three.Vector3().setScalar(EDGE / 2), EDGE * 0.92);

type ChunkMesh = three.Mesh<three.BufferGeometry, three.ShaderMaterial>;

interface DrawnChunk {
  at: Vec3;
  /** Whether it has been meshed at all. */
  ready: boolean;
  dropped: boolean;
  blocksAreStale: boolean;
  blocks?: ChunkMesh;
  fluid?: ChunkMesh;
  lastFluid?: Uint8Array;
  lights: Vec3[];
}

const keyOf = (x: number, y: number) => x * 4096 + y;

function geometryOf({ position, normal, paint, index }: Quads): three.BufferGeometry {
  const geometry = new three.BufferGeometry()
    .setAttribute("packedPosition", new three.BufferAttribute(position, 4))
    .setAttribute("packedNormal", new three.BufferAttribute(normal, 4, true))
    .setAttribute("paint", new three.BufferAttribute(paint, 4))
    .setIndex(new three.BufferAttribute(index, 1));
  geometry.boundingSphere = BOUNDS;
  return geometry;
}

export class Terrain {
  /** Its coordinates are the map's. */
  readonly group = new three.Group();
  /** Set when a mesh changes. The caller clears it after redrawing shadows and firelight. */
  shadowsAreStale = true;
  lightsAreStale = false;
  private map: WorldMap | undefined;
  private focus = vec3(0, 0, 0);
  private readonly columns = new Map<number, DrawnChunk[]>();
  private readonly stale = new Set<DrawnChunk>();
  private readonly inFlight: DrawnChunk[] = [];
  private readonly worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  private readonly blockMaterial: three.ShaderMaterial;
  private readonly fluidMaterial: three.ShaderMaterial;

  constructor(light: Light) {
    this.blockMaterial = light.material(quadsShader, blocksShader);
    const translucent = { transparent: true, side: three.DoubleSide, forceSinglePass: true };
    this.fluidMaterial = light.material(quadsShader, fluidsShader, translucent);
    this.worker.onmessage = ({ data }: MessageEvent<Meshed>) => {
      const chunk = this.inFlight.shift();
      if (chunk && !chunk.dropped) this.install(chunk, data);
      this.meshAround(this.focus);
    };
  }

  /** How many chunks wait to be meshed. */
  get backlog(): number {
    return this.stale.size + this.inFlight.length;
  }

  /** The cells that give light. */
  lights(): Vec3[] {
    return [...this.columns.values()].flat().flatMap(({ lights }) => lights);
  }

  readonly isDrawn = (x: number, y: number): boolean =>
    this.columns.get(keyOf(x, y))?.every(({ ready }) => ready) ?? false;

  show(map: WorldMap): void {
    for (const [{ at }] of this.columns.values()) this.dropColumn(at);
    this.map = map;
    this.ask({ palette: paletteOf(map.catalog) });
    for (const column of map.columns()) this.addColumn(column);
  }

  addColumn({ x, y, chunks, box }: Column): void {
    this.dropColumn({ x, y });
    const fresh = { ready: false, dropped: false, blocksAreStale: true, lights: [] };
    this.columns.set(
      keyOf(x, y),
      chunks.map((_, z) => ({ ...fresh, at: vec3(x, y, z) })),
    );
    this.changed(box, "blocks");
  }

  dropColumn({ x, y }: { x: number; y: number }): void {
    for (const chunk of this.columns.get(keyOf(x, y)) ?? []) {
      chunk.dropped = true;
      this.stale.delete(chunk);
      this.clear(chunk);
    }
    this.columns.delete(keyOf(x, y));
  }

  /** Marks every chunk whose sample has a cell of the box. */
  changed({ low, high }: Box, what: "blocks" | "fluid"): void {
    const chunks = {
      low: vec3((low.x - 1) >> 5, (low.y - 1) >> 5, (low.z - 1) >> 5),
      high: vec3((high.x + 1) >> 5, (high.y + 1) >> 5, (high.z + BELOW) >> 5),
    };
    forEachCell(chunks, (x, y, z) => {
      const chunk = this.columns.get(keyOf(x, y))?.[z];
      if (!chunk) return;
      chunk.blocksAreStale ||= what === "blocks";
      this.stale.add(chunk);
    });
  }

  /** Keeps the worker busy. */
  meshAround(focus: Vec3): void {
    this.focus = focus;
    if (!this.map || this.inFlight.length > JOBS_IN_FLIGHT / 2) return;
    const here = scale(focus, 1 / EDGE);
    // What the player is changing comes first. The rest take turns, so that a flood starves none.
    const rank = ({ at, ready }: DrawnChunk) => {
      const away = distance(add(at, vec3(0.5, 0.5, 0.5)), here);
      return ready ? Math.min(away, 1.5) : away;
    };
    for (const chunk of [...this.stale].sort((a, b) => rank(a) - rank(b))) {
      if (this.inFlight.length === JOBS_IN_FLIGHT) break;
      this.stale.delete(chunk);
      this.mesh(this.map, chunk);
    }
  }

  private mesh(map: WorldMap, chunk: DrawnChunk): void {
    const cells = map.column(chunk.at.x, chunk.at.y)?.chunks[chunk.at.z];
    if (!cells?.fluid && !chunk.fluid && !chunk.blocksAreStale) return;
    const isAir = !cells?.blocks && !cells?.fluid && cells?.uniform === 0;
    if (isAir && !chunk.fluid) {
      Object.assign(chunk, { ready: true, blocksAreStale: false });
      return;
    }
    const sample = sampleChunk(map, chunk.at);
    this.ask({ sample, blocks: chunk.blocksAreStale, earlier: chunk.lastFluid });
    this.inFlight.push(chunk);
    chunk.blocksAreStale = false;
    chunk.lastFluid = cells?.fluid && sample.fluid;
  }

  private ask(request: Request): void {
    this.worker.postMessage(request);
  }

  private install(chunk: DrawnChunk, { blocks, fluid }: Meshed): void {
    const corner = scale(chunk.at, EDGE);
    chunk.ready = true;
    if (blocks) {
      chunk.blocks = this.replace(chunk.blocks, blocks, this.blockMaterial, corner);
      chunk.blocks?.layers.enable(CASTS_SHADOW);
      this.shadowsAreStale = true;
    }
    chunk.fluid = this.replace(chunk.fluid, fluid.quads, this.fluidMaterial, corner);
    if (chunk.fluid) this.easeIn(chunk.fluid);
    this.lightsAreStale ||= chunk.lights.length + fluid.lights.length > 0;
    chunk.lights = fluid.lights.map((cell) => add(corner, cell));
  }

  private easeIn(mesh: ChunkMesh): void {
    const bornMs = performance.now();
    mesh.onBeforeRender = () => {
      const { settled } = mesh.material.uniforms;
      const share = Math.min(1, (performance.now() - bornMs) / SETTLE_MS);
      mesh.material.uniformsNeedUpdate = settled.value !== share;
      settled.value = share;
    };
  }

  private clear(chunk: DrawnChunk): void {
    for (const mesh of [chunk.blocks, chunk.fluid]) mesh?.removeFromParent().geometry.dispose();
    this.lightsAreStale ||= chunk.lights.length > 0;
    this.shadowsAreStale = true;
  }

  private replace(
    old: ChunkMesh | undefined,
    quads: Quads,
    material: three.ShaderMaterial,
    at: Vec3,
  ) {
    old?.removeFromParent().geometry.dispose();
    if (quads.index.length === 0) return undefined;
    const mesh = new three.Mesh(geometryOf(quads), material);
    mesh.position.copy(at);
    this.group.add(mesh);
    return mesh;
  }
}
