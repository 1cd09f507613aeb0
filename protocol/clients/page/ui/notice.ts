// The card that says why the player is not playing, and offers one thing to do about it.
import { byId } from "./dom.js";

export interface Notice {
  title: string;
  text: string;
  /** Someone else's words, such as an operator's reason, or something to copy. */
  detail?: string;
  /** What to ask for. */
  field?: "credential" | "name";
  button?: string;
}

/** `act` is given what was typed in the field. */
export function showNotice(notice: Notice, act?: (typed: string) => void): void {
  byId("notice-title", HTMLElement).textContent = notice.title;
  byId("notice-text", HTMLElement).textContent = notice.text;
  byId("notice-detail", HTMLElement).textContent = notice.detail ?? "";
  byId("notice-button", HTMLElement).textContent = notice.button ?? "";
  const fields = {
    credential: byId("credential", HTMLInputElement),
    name: byId("other-name", HTMLInputElement),
  };
  const field = notice.field && fields[notice.field];
  for (const each of Object.values(fields)) [each.value, each.hidden] = ["", each !== field];
  const form = byId("again", HTMLFormElement);
  form.hidden = notice.button === undefined;
  form.onsubmit = (event) => {
    event.preventDefault();
    act?.(field?.value ?? "");
  };
  field?.focus();
}
