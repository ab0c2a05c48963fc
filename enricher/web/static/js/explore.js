// The facet list, the filters and a page of results.
import { get } from "./api.js";
import { counted, el, highlighted, number } from "./dom.js";
import { notice } from "./notices.js";
import { documentLink, go, isSelected, link, searchLink, toggleLink } from "./state.js";

const FEW_FACETS = 20;
const MANY_FACETS = 100;
let isFacetListOpen = matchMedia("(min-width: 761px)").matches;

export async function exploreView(state, signal) {
  const { job, q, phrase, page, facets } = state;
  const results = await get("search", { job, q, phrase, page, facets }, signal);
  return el("div", { class: "explore" },
    facetList(results, state),
    el("div", { class: "stack" },
      filters(results, state),
      relatedTopics(results.related),
      results.documents.length ? results.documents.map(resultCard) : nothingFound(results, state),
      pager(results)));
}

function facetList({ facets, total }, state) {
  const most = facets[0]?.count;
  const row = ({ phrase, count }) =>
    el("li", {}, el("label", { "--share": `${(100 * count) / most}%` },
      el("input", { type: "checkbox", checked: isSelected(phrase), "data-key": `facet ${phrase.toLowerCase()}`,
        onchange: () => go(toggleLink(phrase)) }),
      el("span", {}, phrase),
      el("span", { class: "count" }, number(count))));
  const more = el("a", { href: link({ facets: state.facets ? "" : MANY_FACETS }), "data-key": "more" },
    state.facets ? "Show fewer" : "Show more");
  return el("details", { class: "card facets", open: isFacetListOpen, ontoggle: (event) => (isFacetListOpen = event.target.open) },
    el("summary", { class: "label" }, "Keyphrases"),
    el("ul", {}, facets.map(row)),
    !facets.length && el("p", { class: "muted" }, total ? "These documents have none yet." : "None to show."),
    facets.length >= FEW_FACETS && more);
}

function filters({ total }, { q, phrase }) {
  const filter = (text, href) => el("a", { class: "chip on", href, "aria-label": `Remove ${text}` }, `${text} ×`);
  return el("div", { class: "row filters" },
    el("h1", { class: "total" }, counted(total, "document")),
    q !== "" && filter(`“${q}”`, searchLink({ q: "" })),
    phrase.map((one) => filter(one, toggleLink(one))),
    phrase.length + Boolean(q) > 1 && el("a", { class: "muted", href: searchLink({ q: "", phrase: [] }) }, "Clear all"));
}

const relatedTopics = (related) =>
  related.length > 0 &&
  el("nav", { class: "row related", "aria-label": "Related topics" },
    el("span", { class: "label" }, "Related"),
    related.map(({ phrase }) => el("a", { class: "chip", href: toggleLink(phrase) }, phrase)));

export const titleOf = (found) => (found.title.length ? highlighted(found.title) : `Document ${found.id}`);

export const whyNoPhrases = ({ reason, language }) =>
  reason ? `Skipped: ${reason}` : language ? "The text names no topic." : "No keyphrases yet.";

const resultCard = (found) =>
  el("article", { class: "card stack result" },
    el("h2", { lang: found.language }, el("a", { href: documentLink(found) }, titleOf(found))),
    found.paragraphs.map((segments) => el("p", { lang: found.language }, highlighted(segments))),
    el("div", { class: "row" },
      found.keyphrases.map((phrase) => el("a", { class: isSelected(phrase) ? "chip on" : "chip", href: toggleLink(phrase) }, phrase))),
    el("div", { class: "row spread muted" },
      el("span", {}, `${found.index} / ${found.id}`),
      found.keyphrases.length ? el("a", { href: documentLink(found) }, "Why these phrases?") : whyNoPhrases(found)));

function nothingFound({ total }, { q, phrase }) {
  if (total) return notice("This page is past the end", "There are fewer results.", el("a", { href: searchLink() }, "Go to the first page"));
  if (!q && !phrase.length) return notice("This index has no documents", "They will appear here as you index them.");
  return notice("No document matches", "A document must have every word and every phrase. Try fewer.",
    el("a", { href: searchLink({ q: "", phrase: [] }) }, "Clear the search"));
}

const pager = ({ page, pages }) =>
  pages > 1 && page <= pages &&
  el("nav", { class: "row pager", "aria-label": "Pages" },
    page > 1 && el("a", { class: "button", href: link({ page: page > 2 ? page - 1 : "" }) }, "Previous"),
    el("span", { class: "muted" }, `Page ${number(page)} of ${number(pages)}`),
    page < pages && el("a", { class: "button", href: link({ page: page + 1 }) }, "Next"));
