// Show the view that the URL names, and keep the header in step.
import { get, pause, takeTokenFromLink } from "./api.js";
import { documentView } from "./document.js";
import { el, show } from "./dom.js";
import { editView } from "./edit.js";
import { exploreView } from "./explore.js";
import { failure, loading, noJob, noSuchJob } from "./notices.js";
import { present } from "./place.js";
import { questionsView } from "./questions.js";
import { setUpSearchBox } from "./search-box.js";
import { currentState, freshLink, go, knowFacets, link, searchLink } from "./state.js";
import { statusView } from "./status.js";
import { textView } from "./text.js";

const TABS = { "": "Explore", edit: "Edit", text: "Try a text", status: "Status" };
const TAB_OF = { questions: "edit" };
// These views are of use while the cluster is away, so they wait only briefly for its jobs.
const WITHOUT_JOBS = ["text", "status"];
const PATIENCE_MS = 2000;
const [view, picker, tabs, announcer] = ["view", "jobs", "tabs", "announcer"].map((id) => document.getElementById(id));
const searchBox = setUpSearchBox();
let jobs = [];
let shownWords = null;
let rendering = new AbortController();

const jobNamed = (name) => jobs.find((job) => job.id === name) ?? jobs.find((job) => job.index === name);

async function contentFor(state, signal) {
  if (state.view === "status") return statusView(signal);
  if (state.view === "text") return textView(jobNamed(state.job), state.job, signal);
  if (!jobs.length) return noJob();
  if (!jobNamed(state.job)) return noSuchJob(state.job, jobs);
  if (state.view === "edit") return editView(state, signal);
  if (state.view === "questions") return questionsView(state, signal);
  return state.id ? documentView(state, signal) : exploreView(state, signal);
}

function showHeader(state) {
  show(tabs,
    Object.entries(TABS).map(([name, title]) =>
      el("a", { href: searchLink({ view: name }), "aria-current": name === (TAB_OF[state.view] ?? state.view) && "page" }, title)),
    el("a", { href: "docs" }, "API"));
  const job = jobNamed(state.job);
  const isAmbiguous = (one) => jobs.some((other) => other !== one && other.index === one.index);
  show(picker,
    !job && el("option", { selected: true, disabled: true }, "Choose an index"),
    jobs.map((one) => el("option", { value: one.id, selected: one === job }, isAmbiguous(one) ? one.id : one.index)));
  picker.hidden = !jobs.length;
  // Words that are typed and not yet sent stay while only the filters change.
  if (state.q !== shownWords) searchBox.value = shownWords = state.q;
}

async function loadJobs(state, signal) {
  const load = async () => knowFacets((jobs = await get("jobs", {}, signal)).flatMap(({ facets }) => facets));
  const unlessLocked = (error) => error.status === 401 && Promise.reject(error);
  if (!jobNamed(state.job)) {
    await (WITHOUT_JOBS.includes(state.view) ? Promise.race([load().catch(unlessLocked), pause(PATIENCE_MS)]) : load());
  }
  if (!state.job && jobs.length && !signal.aborted) history.replaceState(null, "", link({ job: jobs[0].id }));
}

async function render(isReturn = false) {
  takeTokenFromLink();
  rendering.abort();
  const { signal } = (rendering = new AbortController());
  view.setAttribute("aria-busy", "true");
  let content;
  try {
    await loadJobs(currentState(), signal).finally(() => signal.aborted || showHeader(currentState()));
    content = await contentFor(currentState(), signal);
  } catch (error) {
    if (error.status === 404) jobs = [];
    const [href, text] = error.status === 503 ? [searchLink({ view: "text" }), "Meanwhile, try a text"] : [freshLink(), "Start again"];
    content = failure(error, () => render(), el("a", { href }, text));
  }
  if (signal.aborted) return;
  present(content, isReturn);
  announcer.textContent = view.querySelector("h1, h2")?.textContent ?? "";
  document.title = `${content.dataset.title || TABS[currentState().view] || "Explore"} · Facet explorer`;
}

document.addEventListener("click", (event) => {
  const anchor = event.target.closest("a");
  // After the first click of a double one, another value may lie under the pointer.
  if (event.detail > 1 && event.target.closest(".value > :is(label, a), a.chip, .overview a")) return event.preventDefault();
  if (anchor?.matches(".skip")) {
    event.preventDefault();
    (view.querySelector(".results") ?? view).focus();
  } else if (anchor?.getAttribute("href")?.startsWith("?") && !(event.ctrlKey || event.metaKey || event.shiftKey || event.altKey)) {
    event.preventDefault();
    if ("clears" in anchor.dataset) dispatchEvent(new Event("cleared"));
    go(anchor.getAttribute("href"), "returns" in anchor.dataset);
  }
});
addEventListener("cleared", () => (searchBox.value = ""));
picker.addEventListener("change", () => go(freshLink({ view: currentState().view, job: picker.value })));
addEventListener("popstate", () => render(true));
addEventListener("navigated", ({ detail }) => render(detail.isReturn));
show(view, loading("Loading…"));
render(performance.getEntriesByType("navigation")[0]?.type !== "navigate");
