// Finding and making elements. Text always goes in as text.

export function byId<Type extends HTMLElement>(id: string, Class: new () => Type): Type {
  const found = document.getElementById(id);
  if (!(found instanceof Class)) throw new Error(`the page has no #${id}`);
  return found;
}

export function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  ...parts: (string | Node)[]
) {
  const element = document.createElement(tag);
  element.append(...parts);
  return element;
}

export const capitalised = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);

const HINT_MS = 3500;
let hintTimer: number | undefined;

/** Shows a line above the toolbar, for a moment unless it `stays`. */
export function hint(text: string, stays = false): void {
  const line = byId("hint", HTMLElement);
  line.textContent = text;
  clearTimeout(hintTimer);
  if (!stays) hintTimer = window.setTimeout(() => line.replaceChildren(), HINT_MS);
}
