// The control-flow graph. Blocks are buttons, which are measured and then placed over a drawing of the edges.

import { type EdgeLabel, Graph, type GraphLabel, layout, type NodeLabel } from "@dagrejs/dagre";
import { contains, type ControlFlow } from "../protocol";
import { button, element, link, serve } from "./page";

const ZOOM_STEP = 1.25;

let canvas = element("div", "canvas");
let blocks: HTMLElement[] = [];
/** Unset to fit the width of the view. */
let zoom: number | undefined;

serve<ControlFlow>(draw, ({ data, cursor }) => {
  const current = data?.blocks.findLastIndex(({ range }) =>
    contains({ ...range, start: { ...range.start, character: 0 } }, cursor),
  );
  blocks.forEach((block, index) => block.classList.toggle("current", index === current));
  rescale(zoom);
  blocks[current ?? -1]?.scrollIntoView({ block: "nearest", inline: "nearest" });
});
window.addEventListener("resize", () => rescale(zoom));

function draw({ data }: { data?: ControlFlow | null }): Node[] {
  if (!data) {
    return [element("p", "notice", "Put the cursor in a function to see its blocks.")];
  }
  blocks = data.blocks.map(({ label, range, lines }, index) =>
    link(
      "block",
      range,
      element("b", "", label || (index === 0 ? "entry" : "region entry")),
      ...lines.map((line) => element("span", "", line)),
    ),
  );
  const labels = data.edges.map(({ label }) => element("span", "edge-label", label));
  canvas = element("div", "canvas", ...labels, ...blocks);
  // An element has a size only while it is on the page.
  document.body.replaceChildren(canvas);
  arrange(data, labels);

  const count = `${data.truncated ? "only the first " : ""}${blocks.length} block${blocks.length === 1 ? "" : "s"}`;
  const zoomBy = (factor: number) => () => rescale(Number(canvas.style.zoom) * factor);
  const controls = [
    button("choice", zoomBy(1 / ZOOM_STEP), "−"),
    button("choice", () => rescale(undefined), "Fit"),
    button("choice", zoomBy(ZOOM_STEP), "+"),
  ];
  const header = element(
    "header",
    "",
    element("b", "name", data.name),
    element("span", "quiet", count),
    element("span", "end", ...controls),
  );
  return [header, element("main", "", canvas)];
}

function arrange({ edges }: ControlFlow, labels: HTMLElement[]): void {
  const graph = new Graph<GraphLabel, NodeLabel, EdgeLabel>({ multigraph: true });
  const size = (item: HTMLElement) => ({ width: item.offsetWidth, height: item.offsetHeight });
  const nodes = blocks.map((block): NodeLabel => size(block));
  const routes = labels.map((label): EdgeLabel => ({ ...size(label), labelpos: "c" }));
  graph.setGraph({ nodesep: 24, ranksep: 44, marginx: 4, marginy: 4 });
  nodes.forEach((node, index) => graph.setNode(String(index), node));
  edges.forEach(({ from, to }, index) => graph.setEdge(String(from), String(to), routes[index], String(index)));
  layout(graph);
  edges.forEach(({ from, to }, index) => from === to && bendIntoLoop(routes[index], nodes[from]));

  const centre = (item: HTMLElement | undefined, { x = 0, y = 0, width = 0, height = 0 }) =>
    item && Object.assign(item.style, { left: `${x - width / 2}px`, top: `${y - height / 2}px` });
  nodes.forEach((node, index) => centre(blocks[index], node));
  routes.forEach((route, index) => centre(labels[index], route));

  const { width = 0, height = 0 } = graph.graph();
  const marker = { id: "arrow", viewBox: "0 0 8 8", refX: 8, refY: 4, markerWidth: 6, markerHeight: 6, orient: "auto" };
  const paths = routes.map(({ points = [] }, index) =>
    shape("path", { class: `edge ${edges[index]?.kind}`, d: curve(points), "marker-end": "url(#arrow)" }),
  );
  canvas.prepend(
    shape("svg", { width, height }, shape("marker", marker, shape("path", { d: "M0 0L8 4L0 8z" })), ...paths),
  );
  Object.assign(canvas.style, { width: `${width}px`, height: `${height}px` });
}

/** The layout leaves room for an edge from a block to itself, but its points do not form a loop. */
function bendIntoLoop(route: EdgeLabel | undefined, node: NodeLabel | undefined): void {
  if (route && node) {
    const [right, y, reach] = [(node.x ?? 0) + node.width / 2, node.y ?? 0, 18];
    const corners = [
      [0, -12],
      [reach, -12],
      [reach, 12],
      [0, 12],
    ] as const;
    const points = corners.map(([across, down]) => ({ x: right + across, y: y + down }));
    Object.assign(route, { points, x: right + reach + 3 + (route.width ?? 0) / 2, y });
  }
}

function curve(points: { x: number; y: number }[]): string {
  const parts = points.map(({ x, y }, index) => {
    const next = points[index + 1];
    return index === 0 ? `M${x} ${y}` : next ? `Q${x} ${y} ${(x + next.x) / 2} ${(y + next.y) / 2}` : `L${x} ${y}`;
  });
  return parts.join("");
}

function rescale(wanted: number | undefined): void {
  zoom = wanted;
  const fitting = (document.body.clientWidth - 40) / parseFloat(canvas.style.width);
  canvas.style.zoom = String(zoom ?? Math.min(Math.max(fitting, 0.75), 1));
}

function shape(tag: string, attributes: Record<string, string | number>, ...children: Node[]): SVGElement {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  Object.entries(attributes).forEach(([name, value]) => made.setAttribute(name, String(value)));
  made.append(...children);
  return made;
}
