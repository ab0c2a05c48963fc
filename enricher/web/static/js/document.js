// One document: its text, why it has its phrases, and the documents like it.
import { get } from "./api.js";
import { openCorrections } from "./corrections.js";
import { button, el, highlighted, plainText, samePhrase, show } from "./dom.js";
import { explanationPanel } from "./explanation.js";
import { condition, titleOf } from "./explore.js";
import { failure, loading } from "./notices.js";
import { chosenIn, documentLink, freshLink, link, searchParameters } from "./state.js";

const TAGS = { topic: "Topics", person: "People", organisation: "Organisations", place: "Places" };
const linkTo = (facet, value) => freshLink({ filters: { [facet]: [value] } });

export async function documentView(state, signal) {
  const { job, index, id } = state;
  const found = await get("document", { ...searchParameters(), index, id }, signal);
  const article = el("article", { class: "card stack reading" },
    el("p", { class: "muted" }, `${found.index} / ${found.id}`),
    el("h1", { lang: found.language }, titleOf(found)),
    condition(found),
    found.paragraphs.map((segments) => el("p", { lang: found.language }, highlighted(segments))),
    found.is_shortened && el("p", { class: "muted" }, "Only the start of this long document is shown."),
    tagList(found),
    el("p", {}, button("Correct its topics", () => openCorrections(found), { class: "chip", "data-key": "correct" })));
  const why = el("div", { tabindex: -1 });

  function onChoice(chosen, isByUser) {
    if (isByUser) history.replaceState(null, "", link({ why: chosen }));
    // What the reader searched for stays marked until they ask about a phrase.
    if (!isByUser && !state.why && article.querySelector("mark.sought")) return;
    for (const mark of article.querySelectorAll("mark")) mark.classList.toggle("sought", samePhrase(mark.title, chosen));
  }

  async function explain() {
    show(why, loading("Working out why…"));
    try {
      const explanation = await get("explain", { job, index, id }, signal);
      show(why, explanationPanel(explanation, { wanted: [state.why, ...chosenIn("phrase")], onChoice, linkTo }));
    } catch (error) {
      show(why, failure(error, explain));
    }
  }

  function jumpToWhy() {
    why.focus({ preventScroll: true });
    why.scrollIntoView();
  }

  // A text that crashed a worker might do the same to the server.
  if (found.status !== "failed") explain();
  return el("div", { class: "stack", "data-title": nameOf(found) },
    el("div", { class: "row spread" },
      el("a", { href: link({ index: "", id: "", why: "" }), "data-returns": true }, "← Back to the results"),
      found.keyphrases.length > 0 && button("Why these phrases? ↓", jumpToWhy, { class: "chip jump" })),
    el("div", { class: "halves document" }, article, why, similarDocuments(found)));
}

const nameOf = ({ title, id }) => plainText(title) || `Document ${id}`;

const tagList = ({ tags }) =>
  Object.keys(tags).length > 0 &&
  el("dl", { class: "tags" }, Object.entries(tags).map(([facet, some]) => [
    el("dt", { class: "label" }, TAGS[facet]),
    el("dd", { class: "row" }, some.map(({ value, label }) => el("a", { class: `chip ${facet}`, href: linkTo(facet, value) }, label))),
  ]));

function similarDocuments({ similar, keyphrases }) {
  const shared = (other) => other.keyphrases.filter((phrase) => keyphrases.some((own) => samePhrase(own, phrase)));
  const item = (other) =>
    el("li", {},
      el("a", { href: documentLink(other) }, nameOf(other)),
      el("p", { class: "muted" }, `Shares ${shared(other).join(", ")}`));
  return el("section", { class: "card stack similar" },
    el("h2", {}, "Similar documents"),
    similar.length ? el("ul", {}, similar.map(item)) : el("p", { class: "muted" }, "No other document shares a phrase."));
}
