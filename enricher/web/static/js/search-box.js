// The search box: Enter searches the text, and choosing a suggestion filters by it.
import { get } from "./api.js";
import { el, number, samePhrase, show } from "./dom.js";
import { go, searchLink, searchParameters, valueLink } from "./state.js";

const PAUSE_MS = 100;
// The most that are offered of each.
const KINDS = { topic: 4, person: 2, organisation: 2, place: 2, phrase: 4, text: 1 };

const kindOf = ({ facet }) => facet.replace(/^not_/, "");

const excludes = (one) => one.facet !== kindOf(one);

/** In the server's order, the best match first. A label comes again under another facet unless that has the same count. */
function shortlist(found) {
  const repeats = (one, earlier) => one.facet !== "text" && samePhrase(earlier.phrase, one.phrase) && earlier.count === one.count;
  const distinct = found.filter((one, place) => !found.slice(0, place).some((earlier) => repeats(one, earlier)));
  return distinct.filter((one, place) => distinct.slice(0, place).filter(({ facet }) => facet === one.facet).length < KINDS[kindOf(one)]);
}

function describe(one) {
  if (one.facet === "text") return `Search the text for “${one.phrase}”`;
  const kind = kindOf(one) === "phrase" ? "keyphrase" : kindOf(one);
  return [excludes(one) && "Not ", one.phrase, " ", el("span", { class: "kind" }, kind, one.synonym && `, also “${one.synonym}”`)];
}

export function setUpSearchBox() {
  const [form, input, list] = ["search", "query", "suggestions"].map((id) => document.getElementById(id));
  let suggestions = [];
  let active = -1;
  let timer;
  let isAsking = false;
  let asking = new AbortController();

  function offer(some, place = -1) {
    [suggestions, active] = [some, place];
    show(list, some.map((one, at) =>
      el("li", { id: `suggestion-${at}`, role: "option", "aria-selected": String(at === active), onclick: () => choose(one) },
        el("span", {}, describe(one)), el("span", { class: "count" }, excludes(one) && "−", number(one.count)))));
    list.hidden = !some.length;
    input.setAttribute("aria-expanded", String(some.length > 0));
    input.setAttribute("aria-activedescendant", active < 0 ? "" : `suggestion-${active}`);
  }

  function close() {
    clearTimeout(timer);
    asking.abort();
    offer([]);
  }

  function choose(one) {
    const { facet, value } = one;
    close();
    input.value = facet === "text" ? value : "";
    go(facet === "text" ? searchLink({ q: value }) : valueLink(kindOf(one), value, excludes(one) ? "excluded" : "chosen", { q: "" }));
  }

  /** One request at a time, since the cluster finishes even those that the page has given up. */
  async function suggest() {
    if (isAsking) return;
    const [{ signal }, q] = [(asking = new AbortController()), input.value];
    isAsking = true;
    // A failure shows when the user searches; here it would only interrupt the typing.
    const found = await get("suggest", { ...searchParameters(), q, facet: Object.keys(KINDS) }, signal).catch(() => []);
    isAsking = false;
    if (signal.aborted) return;
    if (q !== input.value) return input.value.trim() && suggest();
    const some = shortlist(found);
    const isActive = ({ facet, value }) => facet === suggestions[active]?.facet && value === suggestions[active].value;
    offer(some, some.findIndex(isActive));
  }

  input.addEventListener("input", () => {
    clearTimeout(timer);
    // Until the answer comes, only those stay that fit what is typed now.
    const typed = input.value.trim().toLowerCase();
    const stillFits = (one) => typed && one.facet !== "text" && ` ${excludes(one) ? "-" : ""}${one.phrase.toLowerCase()}`.includes(` ${typed}`);
    offer(suggestions.filter(stillFits));
    if (typed) timer = setTimeout(suggest, PAUSE_MS);
  });
  input.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!suggestions.length || !(step || event.key === "Escape")) return;
    event.preventDefault();
    // The box itself, at -1, is one of the stops.
    const stops = suggestions.length + 1;
    if (step) offer(suggestions, ((active + 1 + step + stops) % stops) - 1);
    else close();
  });
  input.addEventListener("blur", close);
  list.addEventListener("mousedown", (event) => event.preventDefault());
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    choose(suggestions[active] ?? { facet: "text", value: input.value.trim() });
  });
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || !form.offsetParent || event.target.matches("input:not([type=checkbox]), textarea, select")) return;
    event.preventDefault();
    input.select();
    input.focus();
  });

  return input;
}
