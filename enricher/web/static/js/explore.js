// A page of results, beside its facets.
import { get } from "./api.js";
import { capitalised, el, highlighted, number, withCode } from "./dom.js";
import { FIRST_VALUES } from "./facet-list.js";
import { facetPanel, filterRow } from "./filters.js";
import { notice } from "./notices.js";
import { overviewCard } from "./overview.js";
import {
  chosenIn, documentLink, freshLink, isChosen, isUnder, link, narrowingLink, searchLink, searchParameters, toggleLink,
} from "./state.js";

export async function exploreView({ job, q, page }, signal) {
  const results = await get("search", { ...searchParameters(), page, facets: FIRST_VALUES.tree }, signal);
  const chosen = results.groups.flatMap((group) => group.chosen.map(({ label }) => label));
  const filters = filterRow(results);
  return el("div", { class: "explore", "data-title": [q, ...chosen, page && `page ${page}`].filter(Boolean).join(" · ") },
    await facetPanel(results),
    el("div", { class: "stack results", tabindex: -1 },
      filters,
      results.total > 0 && !page && !filters.querySelector(".chip") && overviewCard(job),
      relatedPhrases(results.related),
      results.documents.length ? results.documents.map(resultCard) : nothingFound(results, filters.querySelector(".chip")),
      pager(results)));
}

const relatedPhrases = (related) =>
  related.length > 0 &&
  el("nav", { class: "row related", "aria-label": "Related phrases" },
    el("span", { class: "label" }, "Related"),
    related.map(({ phrase }) => el("a", { class: "chip", href: toggleLink("phrase", phrase) }, phrase)));

export const titleOf = (found) => (found.title.length ? highlighted(found.title) : `Document ${found.id}`);

/** For a document that failed, was skipped or has no phrases. */
export function condition({ status, reason, remedy, keyphrases }) {
  if (reason) return el("p", { class: status === "failed" ? "alert" : "caution" }, withCode(`${capitalised(status)}: ${reason}. ${remedy}`));
  return !keyphrases.length && el("p", { class: "muted" }, status === "waiting" ? "No keyphrases yet." : "The text names no topic.");
}

/** A click narrows the results by it, or takes it away again. One that they all have anyway does nothing. */
function tagChip(facet, { value, label }, own) {
  if (isChosen(facet, value)) return el("a", { class: `chip ${facet} on`, href: toggleLink(facet, value) }, label);
  const isImplied = chosenIn(facet).length > 0 && chosenIn(facet).every((other) => isUnder(other, value));
  return el(isImplied ? "span" : "a", { class: `chip ${facet}`, href: !isImplied && narrowingLink(facet, value, own) }, label);
}

function resultCard(found) {
  const opening = (part) => ({ href: documentLink(found), "data-key": `${part} ${found.index} ${found.id}` });
  return el("article", { class: "card stack result" },
    el("h2", { lang: found.language }, el("a", opening("title"), titleOf(found))),
    found.paragraphs.map((segments) => el("p", { lang: found.language }, highlighted(segments))),
    found.keyphrases.length > 0 && el("div", { class: "row" },
      found.tags.topic?.map((topic) => tagChip("topic", topic, found.tags.topic.map(({ value }) => value))),
      found.keyphrases.filter((phrase) => isChosen("phrase", phrase) || !found.tags.topic?.some(({ label }) => label === phrase))
        .map((phrase) => tagChip("phrase", { value: phrase, label: phrase }, found.keyphrases))),
    condition({ ...found, remedy: "" }),
    el("div", { class: "row spread muted" },
      el("span", {}, `${found.index} / ${found.id}`),
      found.keyphrases.length > 0 && el("a", opening("why"), "Why these phrases?")));
}

function nothingFound({ total }, isNarrowed) {
  if (total) return notice("This page is past the end", "There are fewer results.", el("a", { href: searchLink() }, "Go to the first page"));
  if (!isNarrowed) return notice("This index has no documents", "They will appear here as you index them.");
  return notice("No document matches", "Remove a word or a filter, put OR between words, or set a facet to “any of these”.",
    el("a", { href: freshLink(), "data-clears": true }, "Clear the search"));
}

const pager = ({ page, pages }) =>
  pages > 1 && page <= pages &&
  el("nav", { class: "row pager", "aria-label": "Pages" },
    page > 1 && el("a", { class: "button", href: link({ page: page > 2 ? page - 1 : "" }) }, "Previous"),
    el("span", { class: "muted" }, `Page ${number(page)} of ${number(pages)}`),
    page < pages && el("a", { class: "button", href: link({ page: page + 1 }) }, "Next"));
