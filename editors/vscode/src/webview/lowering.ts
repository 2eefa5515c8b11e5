// The OpenMP lowering tree.

import type { Construct, Lowering } from "../protocol";
import { button, element, link, send, serve } from "./page";

const SIDES = [
  ["Auto", null],
  ["Host", "host"],
  ["Device", "device"],
] as const;

serve<Lowering>(({ data, side: chosen }) => {
  const sides = SIDES.map(([title, side]) => {
    const choice = button("choice", () => send({ kind: "side", side }), title);
    choice.ariaPressed = String(side === chosen);
    return choice;
  });
  const body = data?.constructs.length
    ? tree(data.constructs)
    : element("p", "notice", "This file has no OpenMP constructs.");
  return [element("header", "", "Compiled for", element("span", "", ...sides)), element("main", "", body)];
});

function tree(constructs: Construct[]): HTMLElement {
  return element("ul", "tree", ...constructs.map(item));
}

function item({ range, op, side, treatment, becomes, kernel, children }: Construct): HTMLElement {
  const title = element(
    "div",
    "title",
    link("op", range, op),
    element("span", "quiet", `line ${range.start.line + 1} · ${side}`),
  );
  if (treatment !== "lowered") {
    title.append(element("span", "badge", treatment));
  }
  if (kernel) {
    title.append(element("span", "badge", `${kernel.mode} kernel`));
  }
  const made = element("li", "", title, element("div", "", `It becomes ${becomes}.`));
  if (kernel?.obstacle) {
    const { range, op, reason } = kernel.obstacle;
    made.append(element("div", "obstacle", "Not SPMD, as ", link("op", range, op), ` ${reason}.`));
  }
  made.append(...(children.length > 0 ? [tree(children)] : []));
  return made;
}
