// The keyboard and the pointer.
import type { Steering } from "cindertide-client";
import type { Camera } from "./camera.js";

export interface Actions {
  setWalking(walking: boolean): void;
  chooseTool(index: number): void;
  /** A click in the overview, in CSS pixels. */
  clickAt(x: number, y: number): void;
  /** A press, or a beat of a held one, while walking. */
  useTool(): void;
  steer(steering: Steering): void;
}

const RADIANS_PER_PIXEL = 0.003;
// A press that moves further than this is a drag.
const CLICK_PIXELS = 5;
const REPEAT_MS = 170;
const DOUBLE_CLICK_MS = 600;

export class Controls {
  private readonly held = new Set<string>();
  private draggedPixels = 0;
  private isClick = false;
  private repeater: number | undefined;
  private lastPanelPress: PointerEvent | undefined;

  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly camera: Camera,
    private readonly actions: Actions,
  ) {
    addEventListener("keydown", (event) => this.onKeyDown(event));
    addEventListener("keyup", ({ code }) => this.held.delete(code) && this.steer());
    addEventListener("blur", () => this.release());
    addEventListener("focusin", () => this.release());
    addEventListener("pointerdown", (event) => {
      if (event.target !== canvas) this.lastPanelPress = event;
    });
    canvas.addEventListener("pointerdown", (event) => this.onPointerDown(event));
    canvas.addEventListener("pointermove", (event) => this.onPointerMove(event));
    canvas.addEventListener("pointerup", (event) => this.onPointerUp(event));
    canvas.addEventListener("contextmenu", (event) => event.preventDefault());
    canvas.addEventListener("wheel", ({ deltaY }) => camera.zoom(1.1 ** Math.sign(deltaY)), {
      passive: true,
    });
    document.addEventListener("pointerlockchange", () => this.locked || actions.setWalking(false));
  }

  private get locked(): boolean {
    return document.pointerLockElement === this.canvas;
  }

  /** Takes the pointer for walking, or gives it back. Where that is refused, dragging looks about. */
  capture(walking: boolean): void {
    this.release();
    if (walking) Promise.resolve(this.canvas.requestPointerLock()).catch(() => undefined);
    else if (this.locked) document.exitPointerLock();
  }

  private release(): void {
    this.held.clear();
    clearInterval(this.repeater);
    this.steer();
  }

  private steer(): void {
    if (!this.camera.walking) return;
    const either = (...codes: string[]) => Number(codes.some((code) => this.held.has(code)));
    const ahead = either("KeyW", "ArrowUp") - either("KeyS", "ArrowDown");
    const left = either("KeyA", "ArrowLeft") - either("KeyD", "ArrowRight");
    const bearing = this.camera.yaw + Math.atan2(left, ahead);
    const pace = ahead || left ? 127 : 0;
    const jump = this.held.has("Space");
    this.actions.steer({ moveX: Math.cos(bearing) * pace, moveY: Math.sin(bearing) * pace, jump });
  }

  private onKeyDown(event: KeyboardEvent): void {
    const isIn = (what: string) => event.target instanceof Element && event.target.closest(what);
    const isTyping = isIn("form") ?? document.querySelector("dialog[open]");
    if (isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key === "Enter" || event.code === "Space") {
      if (isIn("button")) return;
      event.preventDefault();
    }
    if (event.repeat) return;
    if (event.key === "Enter") this.actions.setWalking(!this.camera.walking);
    if (event.key === "Escape") this.actions.setWalking(false);
    if (/^Digit[1-9]$/.test(event.code)) this.actions.chooseTool(Number(event.code[5]) - 1);
    this.held.add(event.code);
    this.steer();
  }

  // The first click of a double click may remove its button, and leave the second to the world.
  private followsPanelPress({ timeStamp, screenX, screenY }: PointerEvent): boolean {
    const first = this.lastPanelPress;
    if (!first || timeStamp - first.timeStamp > DOUBLE_CLICK_MS) return false;
    return Math.hypot(screenX - first.screenX, screenY - first.screenY) <= CLICK_PIXELS;
  }

  private onPointerDown(event: PointerEvent): void {
    const { button, pointerId } = event;
    this.isClick = !this.followsPanelPress(event);
    this.draggedPixels = 0;
    if (!this.locked) return this.canvas.setPointerCapture(pointerId);
    if (button !== 0 || !this.isClick) return;
    this.actions.useTool();
    clearInterval(this.repeater);
    this.repeater = window.setInterval(() => this.actions.useTool(), REPEAT_MS);
  }

  private onPointerMove({ buttons, movementX, movementY }: PointerEvent): void {
    if (!this.locked && buttons === 0) return;
    this.draggedPixels += Math.hypot(movementX, movementY);
    const height = this.canvas.clientHeight;
    if (buttons & 6 && !this.camera.walking)
      this.camera.pan(-movementX / height, movementY / height);
    else this.camera.turn(-movementX * RADIANS_PER_PIXEL, -movementY * RADIANS_PER_PIXEL);
    this.steer();
  }

  private onPointerUp({ button, clientX, clientY }: PointerEvent): void {
    clearInterval(this.repeater);
    const isClick = this.isClick && this.draggedPixels <= CLICK_PIXELS;
    this.isClick = false;
    if (this.locked || button !== 0 || !isClick) return;
    if (!this.camera.walking) return this.actions.clickAt(clientX, clientY);
    this.actions.useTool();
    this.capture(true);
  }
}
