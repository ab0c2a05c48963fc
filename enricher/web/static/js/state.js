// The page's state lives in its URL, so that Back and sharing work.
import { queryString } from "./api.js";
import { samePhrase } from "./dom.js";

const NAMES = ["view", "job", "q", "page", "facets", "index", "id", "why"];
const LIST = { view: "", page: "", index: "", id: "", why: "" };

export function currentState() {
  const values = new URLSearchParams(location.search);
  const state = Object.fromEntries(NAMES.map((name) => [name, values.get(name) ?? ""]));
  return { ...state, phrase: values.getAll("phrase").filter(Boolean) };
}

export const link = (changes) => `?${queryString({ ...currentState(), ...changes })}`;

/** A link to the first page of the results. */
export const searchLink = (changes) => link({ ...LIST, ...changes });

export const isSelected = (phrase) => currentState().phrase.some((other) => samePhrase(phrase, other));

export function toggleLink(phrase, changes = {}) {
  const others = currentState().phrase.filter((other) => !samePhrase(phrase, other));
  return searchLink({ phrase: isSelected(phrase) ? others : [...others, phrase], ...changes });
}

export const documentLink = ({ index, id }) => link({ index, id, why: "" });

export function go(address) {
  if (address !== (location.search || "?")) history.pushState(null, "", address);
  dispatchEvent(new Event("navigated"));
}
