// Puts the demo valley back by the command `reset-demo`, and says who may.
import type { ChatLine, Client } from "cindertide-client";
import { repliesOf } from "./chat.js";
import { byId } from "./dom.js";
import { forPlayer } from "./wording.js";

// The server's lines in chat.
const DONE = /^The valley is back/;
const NO_OPERATOR = /^only an operator/;

// An identity from a token may hold anything, and must stay one word of the command.
function asWord(text: string): string {
  if (/^[\w:.@|+-]+$/.test(text)) return text;
  return text.includes('"') ? `'${text}'` : `"${text}"`;
}

export class ResetDialog {
  private client: Client | undefined;
  private readonly dialog = byId("reset", HTMLDialogElement);
  private readonly answer = byId("reset-answer", HTMLElement);
  private readonly confirm = byId("reset-confirm", HTMLButtonElement);

  constructor() {
    byId("put-back", HTMLElement).onclick = () => {
      document.exitPointerLock();
      this.answer.replaceChildren();
      byId("op-line", HTMLElement).textContent =
        `op ${asWord(this.client?.welcome?.identity ?? "")}`;
      this.dialog.showModal();
    };
    // The second half of a double click on the page confirms nothing.
    this.confirm.onclick = ({ detail }) => {
      if (this.client && detail < 2) void this.ask(this.client);
    };
  }

  watch(client: Client): void {
    this.client = client.on("status", () => this.dialog.close());
  }

  private async ask(client: Client): Promise<void> {
    const heard: string[] = [];
    const hear = ({ entity, text }: ChatLine) => entity === 0 && heard.push(text);
    this.answer.replaceChildren();
    this.confirm.disabled = true;
    client.on("chat", hear).say("/reset-demo");
    await repliesOf(client);
    client.off("chat", hear);
    this.confirm.disabled = false;
    if (heard.some((text) => DONE.test(text))) this.dialog.close();
    else this.explain(heard);
  }

  private explain(heard: string[]): void {
    this.answer.textContent = heard.some((text) => NO_OPERATOR.test(text))
      ? "You are not an operator, so nothing has changed."
      : forPlayer(heard.at(-1) ?? "the server has not done it");
  }
}
