// Why a phrase has its score: a sentence, and a sum whose numbers add up as they are shown.
import { capitalised, el } from "./dom.js";

// What each part measures, and what to say when it raises a score and when it lowers it.
const PARTS = {
  statistics: ["How its words are spread through the text", "its words stand out in this text", "its words do not stand out"],
  position: ["How early it comes, and whether it is in the title", "it is well placed in the text", "its place in the text is not prominent"],
  frequency: ["How often it and its words occur", "its words recur", "its words seldom recur"],
  rarity: ["How unusual its words are", "its words are specific enough", "its words are too common or too rare"],
  form: ["Its length and kinds of word", "it has the shape of a keyphrase", "its shape is unusual for a keyphrase"],
  context: ["The words around it", "the words around it set it off", "the words around it do not set it off"],
  graph: ["How close in meaning it is to the other phrases", "its meaning is central to the text", "its meaning is not central"],
  "word priors": ["How often such words make keyphrases", "such words often make keyphrases", "such words seldom make keyphrases"],
  collection: ["How the rest of the index uses it", "it works as a facet across the index", "it works poorly as a facet across the index"],
  protection: ["A rule of the editors names it", "a rule protects it", ""],
};
const chanceOf = (logOdds) => 1 / (1 + Math.exp(-logOdds));
const sum = (values) => values.reduce((total, value) => total + value, 0);

/** Whole numbers near `values`, with the sum `total`. */
function rounded(values, total) {
  const wholes = values.map(Math.round);
  for (let lack; (lack = Math.sign(total - sum(wholes))); ) {
    const errors = values.map((value, place) => lack * (value - wholes[place]));
    wholes[errors.indexOf(Math.max(...errors))] += lack;
  }
  return wholes;
}

/** In hundredths. Parts that are log-odds share the change in the chance in proportion, so their order does not matter. */
function steps({ base, is_probability }, { parts, score, nesting_discount }) {
  const moved = sum(Object.values(parts));
  const start = is_probability ? chanceOf(base) : base;
  const slope = !is_probability ? 1 : Math.abs(moved) < 1e-6 ? start * (1 - start) : (chanceOf(base + moved) - start) / moved;
  const exact = Object.entries(parts).map(([name, part]) => [name, 100 * slope * part]);
  if (nesting_discount < 1) exact.push(["overlap", 100 * (score - start - slope * moved)]);
  const [first, last] = [Math.round(100 * start), Math.round(100 * score)];
  const wholes = rounded(exact.map(([, change]) => change), last - first);
  return { first, last, changes: exact.map(([name], place) => [name, wholes[place]]).filter(([, change]) => change) };
}

const wordsFor = (name) =>
  name === "overlap" ? ["A better phrase contains it, or is part of it", "", "it overlaps a better phrase"] : PARTS[name] ?? ["", name, name];

function sentence(changes) {
  const ordered = changes.toSorted((one, other) => other[1] - one[1]);
  const gains = ordered.filter(([, change]) => change > 0).slice(0, 2).map(([name]) => wordsFor(name)[1]);
  const [worst, loss] = ordered.at(-1) ?? [];
  return [gains.length > 0 && `Mainly, ${gains.join(", and ")}.`, loss < 0 && ` Against it, ${wordsFor(worst)[2]}.`];
}

export function scoreReasons(explanation, entry) {
  if (!Object.keys(entry.parts).length) return el("p", {}, `Its score is ${entry.score.toFixed(2)}.`);
  const { first, last, changes } = steps(explanation, entry);
  const largest = Math.max(...changes.map(([, change]) => Math.abs(change)));
  const figure = (hundredths, plus = "") => `${hundredths < 0 ? "−" : plus}${(Math.abs(hundredths) / 100).toFixed(2)}`;
  const row = (name, meaning, bar, text) =>
    el("li", {}, el("span", {}, name, el("small", {}, meaning)), el("span", { class: bar && "track" }, bar), el("span", { class: "amount" }, text));
  const barOf = (change) => el("span", { class: change < 0 ? "bar against" : "bar", "--size": `${(50 * Math.abs(change)) / largest}%` });
  return [
    el("p", { class: "reason" }, sentence(changes)),
    el("ul", { class: "parts", "aria-label": "The parts of its score" },
      row("Start", explanation.is_probability ? "What an average phrase of this text scores" : "The same for every phrase", null, figure(first)),
      changes.map(([name, change]) => row(capitalised(name), wordsFor(name)[0], barOf(change), figure(change, "+"))),
      row("Score", explanation.is_probability ? "Roughly, the chance that a person would choose it" : "", null, figure(last))),
  ];
}
