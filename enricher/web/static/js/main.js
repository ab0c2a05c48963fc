// Show the view that the URL names, and keep the header in step.
import { get } from "./api.js";
import { documentView } from "./document.js";
import { el, show } from "./dom.js";
import { exploreView } from "./explore.js";
import { failure, loading, noJob } from "./notices.js";
import { setUpSearchBox } from "./search-box.js";
import { currentState, go, link, searchLink } from "./state.js";
import { statusView } from "./status.js";
import { textView } from "./text.js";

const TABS = { "": "Explore", text: "Try a text", status: "Status" };
const [view, picker, tabs, announcer] = ["view", "jobs", "tabs", "announcer"].map((id) => document.getElementById(id));
const searchBox = setUpSearchBox();
let jobs = [];
let rendering = new AbortController();
let shownPlace = null;

async function contentFor(state, signal) {
  if (state.view === "status") return statusView(signal);
  // A text can be tried even while the cluster is away.
  if (state.view === "text") return textView(state, signal);
  if (!jobs.length) return noJob();
  return state.id ? documentView(state, signal) : exploreView(state, signal);
}

function showHeader(state) {
  show(tabs,
    Object.entries(TABS).map(([name, title]) =>
      el("a", { href: searchLink({ view: name }), "aria-current": name === state.view && "page" }, title)),
    el("a", { href: "docs" }, "API"));
  const isAmbiguous = (job) => jobs.some((other) => other !== job && other.index === job.index);
  show(picker, jobs.map((job) =>
    el("option", { value: job.id, selected: [job.id, job.index].includes(state.job) }, isAmbiguous(job) ? job.id : job.index)));
  picker.hidden = !jobs.length;
  searchBox.update(state, jobs.length > 0 && !state.view && !state.id);
}

async function loadJobs(state, signal) {
  try {
    if (!jobs.length) jobs = await get("jobs", {}, signal);
  } catch (error) {
    if (state.view !== "text" || error.status === 401) throw error;
  }
  if (!state.job && jobs.length) history.replaceState(null, "", link({ job: jobs[0].id }));
}

async function render() {
  rendering.abort();
  const { signal } = (rendering = new AbortController());
  view.setAttribute("aria-busy", "true");
  let content;
  try {
    await loadJobs(currentState(), signal);
    showHeader(currentState());
    content = await contentFor(currentState(), signal);
  } catch (error) {
    if (!signal.aborted) showHeader(currentState());
    content = failure(error, render, el("a", { href: "./" }, "Start again"));
  }
  if (!signal.aborted) present(content);
}

/** Swap the view without losing a keyboard user's place. */
function present(content) {
  const state = currentState();
  const place = JSON.stringify([state.view, state.page, state.index, state.id]);
  const hadFocus = view.contains(document.activeElement);
  const key = document.activeElement?.dataset.key;
  show(view, content).setAttribute("aria-busy", "false");
  const same = key && [...view.querySelectorAll("[data-key]")].find((element) => element.dataset.key === key);
  const hasMoved = shownPlace !== null && place !== shownPlace;
  if (hasMoved || (hadFocus && !same)) scrollTo(0, 0);
  if (same && !hasMoved) same.focus();
  else if (hadFocus || (hasMoved && document.activeElement === document.body)) view.focus({ preventScroll: true });
  shownPlace = place;
  announcer.textContent = view.querySelector("h1, h2")?.textContent ?? "";
  document.title = [TABS[state.view] ?? "", state.q, ...state.phrase, "Facet explorer"].filter(Boolean).join(" · ");
}

document.addEventListener("click", (event) => {
  const address = event.target.closest("a")?.getAttribute("href");
  if (address?.startsWith("?") && !(event.ctrlKey || event.metaKey || event.shiftKey || event.altKey)) {
    event.preventDefault();
    go(address);
  }
});
document.querySelector(".skip").addEventListener("click", (event) => {
  event.preventDefault();
  view.focus();
});
picker.addEventListener("change", () =>
  go(searchLink({ view: currentState().view, job: picker.value, q: "", phrase: [] })));
addEventListener("popstate", render);
addEventListener("navigated", render);
show(view, loading("Loading…"));
render();
