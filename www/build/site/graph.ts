// Draws a graphical model. Arrows and plates are SVG; the labels are MathML laid over it, to match the equations.
//
//   <name> <column>,<row> fixed|unknown|observed $<label>$ [<- <parent>…]
//   plate $<label>$ <name>…

import { compileInlineMath } from "../math.ts";
import { renderMessage } from "./messages.ts";

/** In pixels. Four columns fit the narrowest phone. */
const COLUMN_WIDTH = 70;
const ROW_HEIGHT = 70;
const RADIUS = 21;
const FIXED_RADIUS = 15;
const PADDING = 11;
const MARGIN = 34;

interface Node {
  x: number;
  y: number;
  kind: string;
  radius: number;
  role: string;
  label: string;
  parents: string[];
}

const NODE = /^(\w+) +([\d.]+),([\d.]+) +(fixed|unknown|observed) +\$(.+)\$(?: +<- (.+))?$/;
const PLATE = /^plate +\$(.+)\$ +(.+)$/;

function parseNode(line: string): [string, Node] {
  const [, name, column, row, kind, tex, parents] = NODE.exec(line) ?? [];
  if (!name) throw new Error(`"${line}" is neither a node nor a plate`);
  const position = { x: MARGIN + Number(column) * COLUMN_WIDTH, y: MARGIN + Number(row) * ROW_HEIGHT };
  const role = /^\\(\w+)\{/.exec(tex)?.[1] ?? "";
  // Arrows keep further from a list of symbols than from one.
  const radius = kind === "fixed" && !tex.includes(",") ? FIXED_RADIUS : RADIUS;
  return [name, { ...position, kind, radius, role, label: compileInlineMath(tex), parents: parents?.split(" ") ?? [] }];
}

function renderArrow(from: Node, to: Node): string {
  const length = Math.hypot(to.x - from.x, to.y - from.y);
  const [dx, dy] = [(to.x - from.x) / length, (to.y - from.y) / length];
  const formatPoint = (along: number, across = 0): string =>
    `${(from.x + along * dx - across * dy).toFixed(1)} ${(from.y + along * dy + across * dx).toFixed(1)}`;
  const tip = length - to.radius - 3;
  return `<path class="arrow" d="M${formatPoint(from.radius + 2)}L${formatPoint(tip - 6)}M${formatPoint(tip)}L${formatPoint(tip - 6, 2.6)}L${formatPoint(tip - 6, -2.6)}Z"/>`;
}

const renderLabel = (x: number, y: number, label: string): string =>
  `<span style="left:${x}px;top:${y}px">${label}</span>`;

export function drawGraph(description: string): string {
  const lines = description.trim().split("\n");
  const byName = new Map(lines.filter((line) => !PLATE.test(line)).map(parseNode));
  const getNode = (name: string): Node => {
    const node = byName.get(name);
    if (!node) throw new Error(`The graph has no node "${name}"`);
    return node;
  };
  const nodes = [...byName.values()];
  const plates = lines.flatMap((line) => {
    const [, tex, names] = PLATE.exec(line) ?? [];
    if (!tex) return [];
    const inside = names.split(" ").map(getNode);
    const xs = inside.map(({ x }) => x);
    const ys = inside.map(({ y }) => y);
    const inset = RADIUS + PADDING;
    const [left, top] = [Math.min(...xs) - inset, Math.min(...ys) - inset];
    return {
      left,
      top,
      right: Math.max(...xs) + inset + 4,
      bottom: Math.max(...ys) + inset + 10,
      label: compileInlineMath(tex),
    };
  });
  const width = Math.max(...nodes.map(({ x }) => x + MARGIN));
  const height = Math.max(...nodes.map(({ y }) => y + RADIUS), ...plates.map(({ bottom }) => bottom)) + 4;

  const shapes = [
    ...plates.map(
      ({ left, top, right, bottom }) =>
        `<rect x="${left}" y="${top}" width="${right - left}" height="${bottom - top}" rx="9"/>`,
    ),
    ...nodes.flatMap((node) => node.parents.map((parent) => renderArrow(getNode(parent), node))),
    ...nodes
      .filter(({ kind }) => kind !== "fixed")
      .map(({ x, y, kind, role }) => `<circle class="${kind} ${role}" cx="${x}" cy="${y}" r="${RADIUS}"/>`),
  ];
  const labels = [
    ...nodes.map(({ x, y, label }) => renderLabel(x, y, label)),
    ...plates.map(({ right, bottom, label }) => renderLabel(right - 14, bottom - 12, `<small>${label}</small>`)),
  ];
  const edgeDescriptions = nodes
    .filter(({ parents }) => parents.length > 0)
    .map(({ label, parents }) => `<li>${parents.map((parent) => getNode(parent).label).join(", ")} → ${label}</li>`);
  return `<figure class="graph">
<div aria-hidden="true"><svg width="${width}" height="${height}">${shapes.join("")}</svg>${labels.join("")}</div>
<ul class="visually-hidden">${edgeDescriptions.join("")}</ul><figcaption>${renderMessage("lesson.graph")}</figcaption></figure>`;
}
