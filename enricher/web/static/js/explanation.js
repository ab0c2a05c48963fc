// "Why this phrase?": the parts of its score, where it occurs, and the semantic graph.
import { counted, el, samePhrase, show } from "./dom.js";
import { drawGraph } from "./graph.js";
import { notice } from "./notices.js";

const MEANINGS = {
  statistics: "How its words are spread through the text",
  position: "How early it comes, and whether it is in the title",
  frequency: "How often it occurs",
  rarity: "How unusual its words are",
  form: "Its length and kinds of word",
  context: "The words around it",
  graph: "How close in meaning it is to the text's other phrases",
  "word priors": "How often its words make keyphrases in general",
  collection: "How the rest of the index uses it",
};

/** It opens on the first of `wanted` that is a keyphrase. `linkTo` gives the address of a phrase's search. */
export function explanationPanel(explanation, { wanted = [], onChoice, linkTo } = {}) {
  const { phrases, reason } = explanation;
  if (!phrases.length) return notice("No keyphrases", reason ? `Skipped: ${reason}.` : "The text names no topic.");
  const details = el("div", { class: "stack" });
  const chips = phrases.map(({ phrase }) => el("button", { type: "button", class: "chip", onclick: () => choose(phrase) }, phrase));

  function choose(phrase, isByUser = true) {
    const rank = phrases.findIndex((entry) => entry.phrase === phrase);
    const entry = phrases[rank];
    chips.forEach((chip, place) => chip.setAttribute("aria-pressed", String(place === rank)));
    show(details,
      el("div", { class: "row spread" },
        el("p", {}, el("strong", {}, phrase), ` ranks ${rank + 1} of ${phrases.length}, with a score of ${entry.score.toFixed(2)}.`),
        linkTo && el("a", { href: linkTo(phrase) }, "Find its documents")),
      scoreParts(entry),
      Object.keys(explanation.nodes).length > 1 && [
        el("h3", { class: "label" }, "Semantic graph"),
        drawGraph(explanation, entry, choose),
        el("p", { class: "muted" }, "Lines join phrases of related meaning. Grey phrases were considered, but not chosen."),
      ],
      el("h3", { class: "label" }, counted(entry.count, "occurrence")),
      el("ul", { class: "muted" }, entry.occurrences.map(({ before, text, after }) =>
        el("li", {}, `… ${before} `, el("mark", { class: "sought" }, text), `${/^['.,;:!?)]/.test(after) ? "" : " "}${after} …`))));
    onChoice?.(phrase, isByUser);
  }

  const first = wanted.map((one) => phrases.find(({ phrase }) => samePhrase(phrase, one))).find(Boolean) ?? phrases[0];
  choose(first.phrase, false);
  return el("section", { class: "card stack why" }, el("h2", {}, "Why this phrase?"), el("div", { class: "row" }, chips), details);
}

function scoreParts({ parts, nesting_discount }) {
  const entries = Object.entries(parts);
  const largest = Math.max(...entries.map(([, part]) => Math.abs(part))) || 1;
  const row = ([name, part]) =>
    el("li", { title: MEANINGS[name] },
      el("span", {}, name[0].toUpperCase() + name.slice(1)),
      el("span", { class: "track" }, el("span", { class: part < 0 ? "bar against" : "bar", "--size": `${(50 * Math.abs(part)) / largest}%` })),
      el("span", {}, `${part < 0 ? "−" : "+"}${Math.abs(part).toFixed(2)}`));
  return [
    entries.length > 0 && [el("h3", { class: "label" }, "What raises and lowers its score"), el("ul", { class: "parts" }, entries.map(row))],
    nesting_discount < 1 && el("p", { class: "muted" }, `Then × ${nesting_discount.toFixed(2)}, since it overlaps a better phrase.`),
  ];
}
