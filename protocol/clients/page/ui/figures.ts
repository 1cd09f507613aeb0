// The panel of ping, tick time and bytes a second, and the warning that the server is silent.
import type { Client, Traffic } from "cindertide-client";
import { byId, capitalised, make } from "./dom.js";

const INTERVAL_MS = 250;
const SAMPLES_KEPT = 17;
// The server answers two pings a second.
const SILENT_MS = 1500;
const KINDS = ["fire", "fluid", "terrain", "entities", "other"] as const;

function time(ms: number | undefined): string {
  return ms === undefined ? "–" : `${ms.toFixed(ms < 1 ? 2 : ms < 10 ? 1 : 0)} ms`;
}

function rate(bytes: number): string {
  return bytes < 1000 ? `${bytes.toFixed(0)} B/s` : `${(bytes / 1000).toFixed(1)} kB/s`;
}

function rows(figures: string[][]): HTMLElement {
  const row = ([name, value]: string[]) => make("tr", make("th", name), make("td", value));
  return make("tbody", ...figures.map(row));
}

export class Figures {
  private client: Client | undefined;
  private samples: { atMs: number; bytes: Traffic }[] = [];
  private wasSilent = false;

  constructor() {
    setInterval(() => this.client && this.show(this.client), INTERVAL_MS);
  }

  watch(client: Client): void {
    this.client = client.on("joined", () => (this.samples = []));
  }

  // Silence must be seen twice running: after the page stalls, bytes may be waiting unread.
  private checkSilence(silenceMs: number): boolean {
    const isSilent = this.wasSilent && silenceMs > SILENT_MS;
    this.wasSilent = silenceMs > SILENT_MS;
    const text = isSilent ? "The server is not responding. What you do waits for it." : "";
    const warning = byId("warning", HTMLElement);
    if (warning.textContent !== text) warning.textContent = text;
    return isSilent;
  }

  private show({ stats, replica, players }: Client): void {
    const isSilent = this.checkSilence(stats.silenceMs);
    const now = { atMs: performance.now(), bytes: stats.bytesReceived };
    if (this.samples.push(now) > SAMPLES_KEPT) this.samples.shift();
    const [then] = this.samples;
    const seconds = Math.max(now.atMs - then.atMs, 1) / 1000;
    const perSecond = (kind: keyof Traffic) =>
      Math.max(0, now.bytes[kind] - then.bytes[kind]) / seconds;
    const flames = [...(replica?.fires.values() ?? [])].reduce(
      (sum, it) => sum + it.flames.size,
      0,
    );
    byId("figures", HTMLElement).replaceChildren(
      rows([
        ["Players", players.size.toLocaleString("en")],
        ["Ping", isSilent ? "no reply" : time(stats.roundTripMs)],
        ["Server tick", time(isSilent ? undefined : stats.tickTimeMs)],
        ["Blocks alight", flames.toLocaleString("en")],
      ]),
      rows(KINDS.map((kind) => [capitalised(kind), rate(perSecond(kind))])),
    );
  }
}
