// Why a text has its topics, and for each phrase the reasons for its score, its neighbours in meaning and where it occurs.
import { button, counted, el, samePhrase, show } from "./dom.js";
import { drawGraph } from "./graph.js";
import { notice } from "./notices.js";
import { scoreReasons } from "./score.js";

/** `linkTo` gives the address of a facet value's search. */
export const explanationPanel = (explanation, options = {}) =>
  el("div", { class: "stack" }, topicReasons(explanation, options), phraseReasons(explanation, options));

const topicReasons = ({ topics = [] }, { linkTo }) =>
  topics.length > 0 &&
  el("section", { class: "card stack why-topics" },
    el("h2", {}, "Why these topics?"),
    el("ul", { class: "stack" }, topics.map(({ topic, reason }) =>
      el("li", {}, el(linkTo ? "a" : "span", { class: "chip topic", href: linkTo?.("topic", topic) }, topic), " ", reason))));

/** It opens on the first of `wanted` that is a keyphrase. */
function phraseReasons(explanation, { wanted = [], onChoice, linkTo }) {
  const { phrases, reason } = explanation;
  if (!phrases.length) return notice("No keyphrases", reason ? `Skipped: ${reason}.` : "The text names no topic.");
  const details = el("div", { class: "stack" });
  const chips = phrases.map(({ phrase }) => button(phrase, () => choose(phrase), { class: "chip" }));

  function follow(phrase) {
    choose(phrase);
    chips.find((chip) => chip.ariaPressed === "true").focus();
  }

  function choose(phrase, isByUser = true) {
    const rank = phrases.findIndex((entry) => entry.phrase === phrase);
    const entry = phrases[rank];
    chips.forEach((chip, place) => chip.setAttribute("aria-pressed", String(place === rank)));
    show(details,
      el("div", { class: "row spread" },
        el("p", {}, el("strong", {}, phrase), ` ranks ${rank + 1} of ${phrases.length}.`),
        linkTo && el("a", { href: linkTo("phrase", phrase) }, "Find its documents")),
      scoreReasons(explanation, entry),
      Object.keys(entry.neighbours).length > 0 && [
        el("h3", { class: "label" }, "Closest in meaning"),
        drawGraph(explanation, entry, follow),
        el("p", { class: "muted" }, "The closest comes first. Dashed phrases were considered, but not chosen."),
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
