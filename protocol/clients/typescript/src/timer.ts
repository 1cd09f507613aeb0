// A timer that also runs in a hidden tab, where a browser may run the page's own just once a
// minute and the server would take the player for gone. A worker's timers are not slowed.

const WORKER_SOURCE = "setInterval(() => postMessage(0), 1000)";

/** Calls `tick` at that interval, and at least once a second. Gives a function that stops it. */
export function startTimer(intervalMs: number, tick: () => void): () => void {
  const timer = setInterval(tick, intervalMs);
  if (typeof document === "undefined" || typeof Worker === "undefined") {
    return () => clearInterval(timer);
  }
  const source = URL.createObjectURL(new Blob([WORKER_SOURCE], { type: "text/javascript" }));
  const worker = new Worker(source);
  worker.onmessage = tick;
  return () => {
    clearInterval(timer);
    worker.terminate();
    URL.revokeObjectURL(source);
  };
}
