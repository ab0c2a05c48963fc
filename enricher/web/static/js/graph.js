// Draw the part of the semantic graph around the keyphrases. The same input always gives the same picture.
import { svg } from "./dom.js";

const MOST_KEYPHRASES = 12;
const EDGES_PER_NODE = 2;
const NODE_HEIGHT = 24;
const LONGEST_LABEL = 24;
const MARGIN = 8;
const STEPS = 240;

export function drawGraph({ phrases, edges }, current, choose) {
  const isNarrow = innerWidth < 560;
  const box = isNarrow ? { width: 330, height: 400 } : { width: 520, height: 320 };
  const chosen = phrases.map(({ phrase }) => phrase);
  const names = new Set([current.phrase, ...Object.keys(current.neighbours), ...chosen.slice(0, MOST_KEYPHRASES)]);
  const nodes = [...names].map((name, place) => makeNode(name, place, box));
  const links = strongestLinks(nodes, edges, current);
  arrange(nodes, links, box);

  const line = ({ from, to, strength }) =>
    svg("line", { x1: from.x, y1: from.y, x2: to.x, y2: to.y, "stroke-width": 0.75 + 2 * strength,
      class: [from, to].includes(nodes[0]) && "near" });
  const pill = ({ name, label, x, y, width }) =>
    svg("g", { transform: `translate(${x} ${y})`, onclick: () => chosen.includes(name) && choose(name),
      class: name === current.phrase ? "chosen current" : chosen.includes(name) && "chosen" },
    svg("title", {}, name),
    svg("rect", { x: -width / 2, y: -NODE_HEIGHT / 2, width, height: NODE_HEIGHT, rx: NODE_HEIGHT / 2 }),
    svg("text", {}, label));
  const description = `Closest to ${current.phrase}: ${Object.keys(current.neighbours).join(", ") || "nothing"}`;
  return svg("svg", { class: "graph", viewBox: `0 0 ${box.width} ${box.height}`, role: "img", "aria-label": description },
    links.map(line), nodes.map(pill));
}

const ruler = document.createElement("canvas").getContext("2d");

function makeNode(name, place, box) {
  const letters = [...name];
  const label = letters.length > LONGEST_LABEL ? `${letters.slice(0, LONGEST_LABEL - 1).join("")}…` : name;
  ruler.font = `12px ${getComputedStyle(document.body).fontFamily}`;
  // A sunflower spiral: evenly spread, with the first node in the middle.
  const [angle, reach] = [place * 2.4, Math.sqrt(place) / 9];
  const [x, y] = [box.width * (0.5 + reach * Math.cos(angle)), box.height * (0.5 + reach * Math.sin(angle))];
  return { name, label, x, y, width: ruler.measureText(label).width + 18 };
}

/** The whole graph is too dense to read, so each node keeps its strongest edges. */
function strongestLinks(nodes, edges, current) {
  const byName = new Map(nodes.map((node) => [node.name, node]));
  const among = edges.filter(([one, other]) => byName.has(one) && byName.has(other)).sort((a, b) => b[2] - a[2]);
  const kept = new Set(nodes.flatMap(({ name }) =>
    among.filter(([one, other]) => one === name || other === name)
      .slice(0, name === current.phrase ? Object.keys(current.neighbours).length : EDGES_PER_NODE)));
  return [...kept].map(([one, other, weight]) => ({ from: byName.get(one), to: byName.get(other), strength: weight / (among[0][2] || 1) }));
}

function arrange(nodes, links, box) {
  const clamp = (value, half, size) => Math.min(Math.max(value, half + MARGIN), size - half - MARGIN);
  for (let step = 0; step < STEPS; step++) {
    // The forces fade, which leaves the last steps to part the labels that still overlap.
    const heat = Math.max(0, 1 - step / (STEPS * 0.7));
    for (const { from, to, strength } of links) {
      const pull = -0.012 * heat * (0.5 + strength);
      part(from, to, (to.x - from.x) * pull, (to.y - from.y) * pull);
    }
    nodes.forEach((one, place) => nodes.slice(place + 1).forEach((other) => repel(one, other, heat)));
    for (const node of nodes) {
      node.x = clamp(node.x + (box.width / 2 - node.x) * 0.008 * heat, node.width / 2, box.width);
      node.y = clamp(node.y + (box.height / 2 - node.y) * 0.016 * heat, NODE_HEIGHT / 2, box.height);
    }
  }
}

function repel(one, other, heat) {
  const [dx, dy] = [other.x - one.x || 0.1, other.y - one.y || 0.1];
  const push = (55 * heat) / Math.max(dx * dx + dy * dy, 400);
  part(one, other, dx * push, dy * push);
  const overlapX = (one.width + other.width) / 2 + 2 * MARGIN - Math.abs(dx);
  const overlapY = NODE_HEIGHT + 2 * MARGIN - Math.abs(dy);
  if (overlapX <= 0 || overlapY <= 0) return;
  if (overlapX < overlapY) part(one, other, (Math.sign(dx) * overlapX) / 2, 0);
  else part(one, other, 0, (Math.sign(dy) * overlapY) / 2);
}

function part(one, other, dx, dy) {
  one.x -= dx;
  one.y -= dy;
  other.x += dx;
  other.y += dy;
}
