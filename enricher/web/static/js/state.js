// The page's state lives in its URL, so that Back and sharing work.
import { queryString } from "./api.js";
import { samePhrase } from "./dom.js";

// Every other parameter is a filter, which only the server can judge.
const OWN = ["view", "job", "q", "page", "facets", "index", "id", "why"];
const LIST = { view: "", page: "", index: "", id: "", why: "" };
export const PATH_SEPARATOR = " > ";

export function currentState() {
  const values = new URLSearchParams(location.search);
  const filters = [...values.keys()].filter((name) => !OWN.includes(name)).map((name) => [name, values.getAll(name).filter(Boolean)]);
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

export function matchLink(facet, match) {
  const others = (name) => [...chosenIn(name).filter((other) => other !== facet), name === match && facet];
  return filterLink({ any: others("any"), all: others("all") });
}

export const documentLink = ({ index, id }) => link({ index, id, why: "" });

/** With `isReturn`, the reader gets back the place that they had there. */
export function go(address, isReturn = false) {
  if (address !== (location.search || "?")) history.pushState(null, "", address);
  dispatchEvent(new CustomEvent("navigated", { detail: { isReturn } }));
}
