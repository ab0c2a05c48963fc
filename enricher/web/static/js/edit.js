// The editors' view: the facets to choose from, what deserves a look, and the rules so far.
import { get } from "./api.js";
import { button, el, number, show, withCode } from "./dom.js";
import { openEditor, openRemoval } from "./edit-dialog.js";
import { latestEdit } from "./edit-progress.js";
import { FIRST_VALUES, facetSection } from "./facet-list.js";
import { openNewTopic, proposalsCard } from "./new-topics.js";
import { failure, loading } from "./notices.js";
import { freshLink, searchParameters } from "./state.js";

const EDITABLE = ["topic", "person", "organisation", "place", "phrase"];
const FEW = 8;

export async function editView({ job, q, filters }, signal) {
  const { lines } = await get("rules", { job }, signal);
  const { groups } = await get("search", { ...searchParameters(), size: 1, facets: FIRST_VALUES.tree }, signal);
  const editable = groups.filter(({ name, values }) => EDITABLE.includes(name) && values.length);
  return el("div", { class: "editing" },
    el("div", { class: "stack intro" },
      el("h1", {}, "Edit the facets"),
      el("p", { class: "muted" }, "Choose a label to hide, rename, merge or move it. You see what that touches before you confirm. ",
        Boolean(q || Object.keys(filters).length) && ["The lists are those of your search. ", el("a", { href: freshLink({ view: "edit" }) }, "List all")]),
      el("div", { class: "row" },
        button("Add a topic", () => openNewTopic(), { "data-key": "add a topic" }),
        el("a", { class: "button", href: freshLink({ view: "questions" }) }, "Check the least sure topics"))),
    el("aside", { class: "card facets", "aria-label": "Labels" },
      await Promise.all(editable.map((group) => facetSection(group, labelRow))),
      !editable.length && el("p", { class: "foot muted" }, "There are no labels yet.")),
    el("div", { class: "stack" }, await proposalsCard(job, signal), reviewCard(job, signal), rulesCard(lines)),
    latestEdit(job));
}

const labelRow = ({ name }, one) =>
  button([el("span", {}, one.label), el("span", { class: "count" }, number(one.count)), el("span", { class: "pencil" }, "Edit")],
    () => openEditor(name, one), { class: "pick", "aria-label": `Edit ${one.label}`, "data-key": `edit ${name} ${one.value}` });

/** The first few rows, and a button for the rest. */
function shortList(rows) {
  const list = el("ul", { class: "entries" }, rows.slice(0, FEW));
  const more = button(`Show all ${number(rows.length)}`, () => {
    show(list, rows);
    more.remove();
    rows[FEW].querySelector("button").focus({ preventScroll: true });
  }, { class: "plain" });
  return [list, rows.length > FEW && el("p", { class: "muted" }, more)];
}

const entry = (text, action) => el("li", {}, el("span", {}, text), action);

function reviewCard(job, signal) {
  const findings = el("div", { class: "stack" });
  const counted = (label, count) => [el("strong", {}, label), " ", el("span", { class: "count" }, number(count))];
  const action = (text, { facet, label, target }, wish) =>
    button(text, () => openEditor(facet, { label }, wish, target), { class: "chip", "aria-label": `${text} ${label}` });

  async function load() {
    show(findings, loading("Looking through the commonest labels…"));
    try {
      const { duplicates, junk } = await get("review", { job }, signal);
      show(findings,
        duplicates.length > 0 && [el("h3", { class: "label" }, "Likely duplicates"), shortList(duplicates.map((one) =>
          entry([counted(one.label, one.count), " into ", counted(one.target, one.target_count)], action("Merge", one, "merge"))))],
        junk.length > 0 && [el("h3", { class: "label" }, "Likely junk"), shortList(junk.map((one) =>
          entry(counted(one.label, one.count), action("Hide", one, "hide"))))],
        !duplicates.length && !junk.length && el("p", { class: "muted" }, "Nothing among the commonest labels looks like a duplicate, or like junk."));
    } catch (error) {
      show(findings, failure(error, load));
    }
  }

  load();
  return el("section", { class: "card stack review" }, el("h2", {}, "For review"), findings);
}

const rulesCard = (lines) =>
  el("section", { class: "card stack rules" },
    el("h2", {}, "Rules"),
    el("p", { class: "muted" }, withCode(lines.length ? "The latest comes first. `enricher rules` prints the same file." : "There are none yet. Each edit adds one.")),
    shortList(lines.toReversed().map((line) =>
      entry(el("code", {}, line), button("Remove", () => openRemoval(line), { class: "chip", "aria-label": `Remove ${line}` })))));
