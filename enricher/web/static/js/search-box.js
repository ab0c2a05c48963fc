// The search box: Enter searches the text, and choosing a suggestion filters by that phrase.
import { get } from "./api.js";
import { el, number, show } from "./dom.js";
import { currentState, go, searchLink, toggleLink } from "./state.js";

const PAUSE_MS = 100;

export function setUpSearchBox() {
  const [form, input, list] = ["search", "query", "suggestions"].map((id) => document.getElementById(id));
  let suggestions = [];
  let active = -1;
  let timer;
  let asking = new AbortController();

  function offer(facets, place = -1) {
    [suggestions, active] = [facets, place];
    show(list, facets.map(({ phrase, count }, at) =>
      el("li", { id: `suggestion-${at}`, role: "option", "aria-selected": String(at === active), onclick: () => choose(phrase) },
        el("span", {}, phrase), el("span", { class: "count" }, number(count)))));
    list.hidden = !facets.length;
    input.setAttribute("aria-expanded", String(facets.length > 0));
    input.setAttribute("aria-activedescendant", active < 0 ? "" : `suggestion-${active}`);
  }

  function close() {
    clearTimeout(timer);
    asking.abort();
    offer([]);
  }

  function choose(phrase) {
    close();
    input.value = "";
    go(toggleLink(phrase, { q: "" }));
  }

  async function suggest() {
    const { signal } = (asking = new AbortController());
    const { job, phrase } = currentState();
    // A failure shows when the user searches; here it would only interrupt the typing.
    const facets = await get("suggest", { job, phrase, q: input.value }, signal).catch(() => []);
    if (!signal.aborted) offer(facets);
  }

  input.addEventListener("input", () => {
    clearTimeout(timer);
    asking.abort();
    offer(input.value.trim() ? suggestions : []);
    if (input.value.trim()) timer = setTimeout(suggest, PAUSE_MS);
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
    if (active >= 0) return choose(suggestions[active].phrase);
    close();
    go(searchLink({ q: input.value.trim() }));
  });
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || form.hidden || event.target.matches("input:not([type=checkbox]), textarea")) return;
    event.preventDefault();
    input.select();
    input.focus();
  });

  return {
    update(state, isShown) {
      form.hidden = !isShown;
      input.value = state.q;
    },
  };
}
