// A phrase with its closest neighbours in the semantic graph. The lines keep to a gutter, so none crosses a label.
import { button, el, svg } from "./dom.js";

export function drawGraph({ phrases }, { phrase, neighbours }, choose) {
  const entries = Object.entries(neighbours);
  const strongest = Math.max(...Object.values(neighbours));
  const curve = ([, weight], place) =>
    svg("path", { d: `M0 50 C50 50 50 ${rowMiddle(place)} 100 ${rowMiddle(place)}`, "stroke-width": 0.75 + (3 * weight) / strongest });
  const rowMiddle = (place) => (100 * (place + 0.5)) / entries.length;
  const neighbour = ([name]) =>
    el("li", {}, phrases.some((entry) => entry.phrase === name)
      ? button(name, () => choose(name), { class: "chip" })
      : el("span", { class: "chip unchosen" }, name, el("span", { class: "unseen" }, ", not chosen")));
  return el("div", { class: "graph" },
    el("span", { class: "chip on" }, phrase),
    el("div", { class: "gutter" }, svg("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none", "aria-hidden": "true" }, entries.map(curve))),
    el("ol", { "aria-label": `Closest to ${phrase}` }, entries.map(neighbour)));
}
