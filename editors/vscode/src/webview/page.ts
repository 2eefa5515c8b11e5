// What the web views share. Pages are built from elements and text nodes, never from markup.

import type { Position, Range, Side } from "../protocol";

export type FromPage = { kind: "ready" } | { kind: "reveal"; range: Range } | { kind: "side"; side: Side | null };

export interface ToPage<Data> {
  data?: Data | null;
  error?: string;
  side: Side | null;
  cursor: Position;
}

const host = acquireVsCodeApi();

export function send(message: FromPage): void {
  host.postMessage(message);
}

/** A page is drawn again only if its data has changed, so it keeps its scroll position and focus. */
export function serve<Data>(draw: (state: ToPage<Data>) => Node[], mark?: (state: ToPage<Data>) => void): void {
  let drawn = "";
  window.addEventListener("message", ({ data: state }: MessageEvent<ToPage<Data>>) => {
    const key = JSON.stringify([state.data, state.error, state.side]);
    if (key !== drawn) {
      drawn = key;
      document.body.replaceChildren(...(state.error ? [element("p", "notice", state.error)] : draw(state)));
    }
    mark?.(state);
  });
  send({ kind: "ready" });
}

export function element(tag: string, className: string, ...children: (Node | string)[]): HTMLElement {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

export function button(className: string, onClick: () => void, ...children: (Node | string)[]): HTMLElement {
  const made = element("button", className, ...children);
  made.addEventListener("click", onClick);
  return made;
}

export function link(className: string, range: Range, ...children: (Node | string)[]): HTMLElement {
  return button(className, () => send({ kind: "reveal", range }), ...children);
}
