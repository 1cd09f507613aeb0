// An event emitter that keeps what nobody is listening for, until somebody is.
import { EventEmitter } from "eventemitter3";

type Arguments<Events> = { [Name in keyof Events]: [Events[Name]] };
type Name<Events> = EventEmitter.EventNames<Arguments<Events>>;
type Listener<Events, Key extends Name<Events>> = EventEmitter.EventListener<
  Arguments<Events>,
  Key
>;

interface Queue {
  /** Oldest first. `order` counts the events of all names. */
  events: { order: number; event: unknown; bytes: number }[];
  bytes: number;
}

// For each name. Beyond either, the oldest go.
const MAX_KEPT_EVENTS = 4096;
const MAX_KEPT_BYTES = 16 << 20;

export class BufferedEmitter<Events> extends EventEmitter<Arguments<Events>> {
  private readonly kept = new Map<string, Queue>();
  private keptSoFar = 0;
  private hasNewListener = false;

  override on<Key extends Name<Events>>(name: Key, act: Listener<Events, Key>, context?: unknown) {
    this.deliverSoon();
    return super.on(name, act, context);
  }

  override once<Key extends Name<Events>>(
    name: Key,
    act: Listener<Events, Key>,
    context?: unknown,
  ) {
    this.deliverSoon();
    return super.once(name, act, context);
  }

  override addListener<Key extends Name<Events>>(
    name: Key,
    act: Listener<Events, Key>,
    context?: unknown,
  ) {
    return this.on(name, act, context);
  }

  /** Emits it, after any kept event that has a listener by now. False if it has no listener. */
  protected emitInOrder(name: string, event: unknown): boolean {
    this.deliver();
    return (this as EventEmitter).emit(name, event);
  }

  protected keep(name: string, event: unknown, bytes: number): void {
    const queue = this.kept.get(name) ?? { events: [], bytes: 0 };
    this.kept.set(name, queue);
    queue.events.push({ order: this.keptSoFar++, event, bytes });
    queue.bytes += bytes;
    while (queue.events.length > MAX_KEPT_EVENTS || queue.bytes > MAX_KEPT_BYTES) takeFirst(queue);
  }

  protected forgetAllBut(names: readonly string[]): void {
    for (const name of this.kept.keys()) if (!names.includes(name)) this.kept.delete(name);
  }

  // Not at once, so that listeners that are added together hear their events in one order.
  private deliverSoon(): void {
    this.hasNewListener = true;
    queueMicrotask(() => this.deliver());
  }

  private deliver(): void {
    if (!this.hasNewListener) return;
    for (let next = this.oldestWanted(); next; next = this.oldestWanted()) {
      (this as EventEmitter).emit(next.name, takeFirst(next.queue));
    }
    this.hasNewListener = false;
  }

  private oldestWanted() {
    let oldest: { name: string; queue: Queue } | undefined;
    for (const [name, queue] of this.kept) {
      if (queue.events.length === 0 || (this as EventEmitter).listenerCount(name) === 0) continue;
      if (!oldest || queue.events[0].order < oldest.queue.events[0].order) oldest = { name, queue };
    }
    return oldest;
  }
}

function takeFirst(queue: Queue): unknown {
  const first = queue.events.shift();
  queue.bytes -= first?.bytes ?? 0;
  return first?.event;
}
