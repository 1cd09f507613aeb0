// Notes in chat of who joins, leaves and takes a new name. A crowd makes few of them.
import type { Client } from "cindertide-client";
import type { Chat } from "./chat.js";
import { make } from "./dom.js";

const INTERVAL_MS = 2000;
const MAX_NAMES = 3;

/** Those that have done one thing since the last note. */
class Group {
  private names: string[] = [];
  private others = 0;

  add(name: string): void {
    if (this.names.length < MAX_NAMES) this.names.push(name);
    else ++this.others;
  }

  /** Such as "Ann, Bob, Cy and 12 more joined". It empties the group. */
  take(verb: string): (string | Node)[] {
    const parts: (string | Node)[] = this.names.map((name) => make("b", make("bdi", name)));
    if (this.others > 0) parts.push(`${this.others} more`);
    [this.names, this.others] = [[], 0];
    const after = (index: number) =>
      index === parts.length - 1 ? ` ${verb}. ` : index === parts.length - 2 ? " and " : ", ";
    return parts.flatMap((part, index) => [part, after(index)]);
  }
}

export class Presence {
  private readonly joined = new Group();
  private readonly left = new Group();
  private readonly renamed = new Group();

  constructor(chat: Chat) {
    setInterval(() => {
      const parts = [
        ...this.joined.take("joined"),
        ...this.renamed.take("changed name"),
        ...this.left.take("left"),
      ];
      if (parts.length > 0) chat.note(...parts);
    }, INTERVAL_MS);
  }

  watch(client: Client): void {
    client.on("playerJoined", ({ name }) => this.joined.add(name));
    client.on("playerLeft", ({ name }) => this.left.add(name));
    client.on("playerRenamed", ({ formerName, name }) =>
      this.renamed.add(`${formerName} → ${name}`),
    );
  }
}
