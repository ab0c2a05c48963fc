// The reader's facets, and the row that says what is chosen. On a phone the facets are a sheet below the results.
import { button, counted, el, number } from "./dom.js";
import { facetSection } from "./facet-list.js";
import {
  chosenIn, currentState, excludedIn, filterLink, freshLink, go, isChosen, labelOf, matchLink, searchLink, toggleLink, valueLink,
} from "./state.js";

let isSheetOpen = false;
matchMedia("(min-width: 761px)").addEventListener("change", () => setSheet(false));

function setSheet(isOpen) {
  isSheetOpen = isOpen;
  document.querySelector(".facets")?.classList.toggle("open", isOpen);
  document.querySelector(".sheet-opener")?.setAttribute("aria-expanded", String(isOpen));
  if (isOpen) document.querySelector("h1").scrollIntoView();
  document.querySelector(isOpen ? ".sheet-head button" : ".sheet-opener")?.focus({ preventScroll: true });
}

export async function facetPanel({ groups, total }) {
  const useful = groups.filter(({ values, chosen }) => values.length || chosen.length);
  const sections = await Promise.all(useful.map((group) =>
    facetSection(group, valueRow, group.kind === "date" ? period(group) : matchSwitch(group))));
  return el("aside", { class: `card facets${isSheetOpen ? " open" : ""}`, "aria-label": "Filters",
    onkeydown: ({ key }) => key === "Escape" && isSheetOpen && setSheet(false) },
  el("div", { class: "sheet-head row spread" },
    el("strong", {}, counted(total, "document")), button("Done", () => setSheet(false), { class: "primary" })),
  skipToResults(),
  sections,
  !sections.length && el("p", { class: "foot muted" }, total ? "These documents have no facets yet." : "No facets to show."));
}

/** It shows only while it has the focus. */
const skipToResults = () => el("a", { class: "skip", href: "#view" }, "Skip to the results");

const valueRow = ({ name, values }, { value, label, count }) => [
  el("label", { "--share": `${(100 * count) / Math.max(count, 1, ...values.map((one) => one.count))}%` },
    el("input", { type: "checkbox", checked: isChosen(name, value), "data-key": `${name} ${value.toLowerCase()}`,
      onchange: () => go(toggleLink(name, value)) }),
    el("span", {}, label),
    el("span", { class: "count" }, number(count))),
  isChosen(name, value) && skipToResults(),
  el("a", { class: "exclude", href: valueLink(name, value, "excluded"), title: `Exclude ${label}`, "aria-label": `Exclude ${label}`,
    "data-key": `exclude ${name} ${value.toLowerCase()}` }, "−"),
];

const matchSwitch = ({ name, title, match, chosen }) =>
  chosen.length > 0 &&
  el("div", { class: "match row muted", role: "group", "aria-label": `How the chosen ${title.toLowerCase()} combine` },
    ["any", "all"].map((mode) =>
      button(`${mode} of these`, () => go(matchLink(name, mode)),
        { class: "chip", "aria-pressed": String(mode === match), "data-key": `${name} ${mode} of` })));

function period({ name }) {
  const ends = chosenIn(name).find((value) => value.includes(".."))?.split("..") ?? [];
  const inputs = ["From", "To"].map((text, place) => el("input", { type: "date", value: ends[place], "aria-label": text }));
  function onsubmit(event) {
    event.preventDefault();
    const range = inputs.map((input) => input.value).join("..");
    go(filterLink({ [name]: range === ".." ? [] : [range] }));
  }
  return el("form", { class: "period muted", onsubmit },
    inputs.map((input) => el("label", {}, input.ariaLabel, input)), el("button", { class: "chip", "data-key": `${name} period` }, "Apply"));
}

function describe({ name, kind }, value, label = labelOf(name, value)) {
  const [from, to] = value.split("..");
  if (kind !== "date" || to === undefined) return label;
  return from && to ? `${from} to ${to}` : from ? `from ${from}` : `until ${to}`;
}

/** The count, with a chip that removes each part of the search. */
export function filterRow({ total, groups }) {
  const { q } = currentState();
  const chip = (text, href, style = "on") => el("a", { class: `chip ${style}`, href, "aria-label": `Remove ${text}`,
    "data-key": `remove ${text}` }, `${text} ×`);
  const chipsOf = (group) => [
    group.chosen.map(({ value, label }, place) => [
      place > 0 && el("span", { class: "muted" }, group.match === "any" ? "or" : "and"),
      chip(describe(group, value, label), valueLink(group.name, value)),
    ]),
    excludedIn(group.name).map((value) => chip(`not ${describe(group, value)}`, valueLink(group.name, value), "off")),
  ];
  const row = el("div", { class: "row filters" },
    el("h1", { class: "total" }, counted(total, "document")),
    button("Filters", () => setSheet(!isSheetOpen), { class: "sheet-opener", "aria-expanded": String(isSheetOpen) }),
    q !== "" && chip(`“${q}”`, searchLink({ q: "" })),
    groups.map(chipsOf));
  if (row.querySelectorAll(".chip").length > 1) row.append(el("a", { class: "muted", href: freshLink(), "data-clears": true }, "Clear all"));
  return row;
}
