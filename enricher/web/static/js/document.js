// One document: its text, why it has its phrases, and the documents like it.
import { get } from "./api.js";
import { el, highlighted, samePhrase, show } from "./dom.js";
import { explanationPanel } from "./explanation.js";
import { titleOf, whyNoPhrases } from "./explore.js";
import { failure, loading } from "./notices.js";
import { documentLink, link, searchLink } from "./state.js";

export async function documentView(state, signal) {
  const { job, index, id, q, phrase } = state;
  const found = await get("document", { job, index, id, q, phrase }, signal);
  const article = el("article", { class: "card stack reading" },
    el("p", { class: "muted" }, `${found.index} / ${found.id}`),
    el("h1", { lang: found.language }, titleOf(found)),
    found.paragraphs.map((segments) => el("p", { lang: found.language }, highlighted(segments))),
    found.is_shortened && el("p", { class: "muted" }, "Only the start of this long document is shown."),
    !found.keyphrases.length && el("p", { class: "muted" }, whyNoPhrases(found)));
  const why = el("div", { tabindex: -1 });

  function onChoice(chosen, isByUser) {
    if (isByUser) history.replaceState(null, "", link({ why: chosen }));
    for (const mark of article.querySelectorAll("mark")) mark.classList.toggle("sought", samePhrase(mark.title, chosen));
  }

  async function explain() {
    show(why, loading("Working out why…"));
    try {
      const explanation = await get("explain", { job, index, id }, signal);
      const linkTo = (one) => searchLink({ q: "", phrase: [one] });
      show(why, explanationPanel(explanation, { wanted: [state.why, ...phrase], onChoice, linkTo }));
    } catch (error) {
      show(why, failure(error, explain));
    }
  }

  function jumpToWhy() {
    why.focus({ preventScroll: true });
    why.scrollIntoView();
  }

  explain();
  return el("div", { class: "stack" },
    el("div", { class: "row spread" },
      el("a", { href: link({ index: "", id: "", why: "" }) }, "← Back to the results"),
      el("button", { type: "button", class: "chip jump", onclick: jumpToWhy }, "Why these phrases? ↓")),
    el("div", { class: "halves document" }, article, why, similarDocuments(found)));
}

function similarDocuments({ similar, keyphrases }) {
  const shared = (other) => other.keyphrases.filter((phrase) => keyphrases.some((own) => samePhrase(own, phrase)));
  const item = (other) =>
    el("li", {},
      el("a", { href: documentLink(other) }, other.title.map(({ text }) => text).join("") || `Document ${other.id}`),
      el("p", { class: "muted" }, `Shares ${shared(other).join(", ")}`));
  return el("section", { class: "card stack similar" },
    el("h2", {}, "Similar documents"),
    similar.length ? el("ul", {}, similar.map(item)) : el("p", { class: "muted" }, "No other document shares a phrase."));
}
