// The page's state lives in its URL, so that Back and sharing work.
import { queryString } from "./api.js";
import { samePhrase } from "./dom.js";

const OWN = ["view", "job", "q", "page", "facets", "index", "id", "why"];
const LIST = { view: "", page: "", index: "", id: "", why: "" };
export const PATH_SEPARATOR = " > ";

let facets = [];

/** Only these parameters filter. Links gain others on their way, such as `utm_source`, and those are ignored. */
export const knowFacets = (names) => (facets = names);

const isFilter = (name) => ["any", "all"].includes(name) || facets.includes(name.replace(/^not_/, ""));

export function currentState() {
  const values = new URLSearchParams(location.search);
  const filters = [...values.keys()].filter(isFilter).map((name) => [name, values.getAll(name).filter(Boolean)]);
  return { ...Object.fromEntries(OWN.map((name) => [name, values.get(name) ?? ""])), filters: Object.fromEntries(filters) };
}

/** What the server needs in order to run the present search. */
export function searchParameters() {
  const { job, q, filters } = currentState();
  return { job, q, ...filters };
}

export function link(changes) {
  const { filters, ...own } = { ...currentState(), ...changes };
  return `?${queryString({ ...own, ...filters })}`;
}

/** A link to the first page of the results. */
export const searchLink = (changes) => link({ ...LIST, ...changes });

export const freshLink = (changes) => searchLink({ q: "", filters: {}, ...changes });

export const filterLink = (filters, changes) => searchLink({ filters: { ...currentState().filters, ...filters }, ...changes });

export const chosenIn = (facet) => currentState().filters[facet] ?? [];

export const excludedIn = (facet) => chosenIn(`not_${facet}`);

export const isSame = (facet, one, other) => (facet === "phrase" ? samePhrase(one, other) : one === other);

export const isChosen = (facet, value) => chosenIn(facet).some((other) => isSame(facet, value, other));

export const isUnder = (path, broader) => path.startsWith(broader + PATH_SEPARATOR);

export const labelOf = (facet, value) => (facet === "topic" ? value.split(PATH_SEPARATOR).pop() : value);

/** Set a value to "chosen", "excluded" or neither. A chosen topic takes the place of those above and below it. */
export function valueLink(facet, value, role, changes) {
  const isOther = (other) => !isSame(facet, value, other);
  const isKin = (other) => facet === "topic" && role === "chosen" && (isUnder(value, other) || isUnder(other, value));
  return filterLink({
    [facet]: [...chosenIn(facet).filter((other) => isOther(other) && !isKin(other)), role === "chosen" && value],
    [`not_${facet}`]: [...excludedIn(facet).filter(isOther), role === "excluded" && value],
  }, changes);
}

export const toggleLink = (facet, value) => valueLink(facet, value, !isChosen(facet, value) && "chosen");

const matching = (facet, match) =>
  Object.fromEntries(["any", "all"].map((name) =>
    [name, [...chosenIn(name).filter((other) => other !== facet), name === match && facet]]));

export const matchLink = (facet, match) => filterLink(matching(facet, match));

/** Add a value of one result, which has the values `own`, so that the results can only become fewer. */
export function narrowingLink(facet, value, own) {
  const isOwn = (other) => own.some((one) => isSame(facet, one, other) || isUnder(one, other) || labelOf(facet, one) === other);
  // Of "this or that", the one that this result has stays.
  const means = chosenIn("all").includes(facet) || (facet === "phrase" && !chosenIn("any").includes(facet)) ? "all" : "any";
  const needed = means === "any" && chosenIn(facet).some(isOwn) ? chosenIn(facet).filter(isOwn) : chosenIn(facet);
  const kept = needed.filter((other) => !isUnder(value, other));
  return filterLink({ [facet]: [...kept, value], ...(kept.length > 0 && means === "any" && matching(facet, "all")) });
}

export const documentLink = ({ index, id }) => link({ index, id, why: "" });

/** With `isReturn`, the reader gets back the place that they had there. */
export function go(address, isReturn = false) {
  if (address !== (location.search || "?")) history.pushState(null, "", address);
  dispatchEvent(new CustomEvent("navigated", { detail: { isReturn } }));
}
