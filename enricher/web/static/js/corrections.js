// Add a topic to one document, or take one off it.
import { get, pause, post } from "./api.js";
import { button, el, show, withCode } from "./dom.js";
import { openDialog, topicInput } from "./edit-dialog.js";
import { failure, loading } from "./notices.js";
import { currentState, go } from "./state.js";

const POLL_MS = 700;
const MOST_POLLS = 40;
// What the model decides is not known here, so we give the watcher this long to write it.
const POLLS_AFTER_A_RESET = 10;

const topicsOf = ({ tags }) => (tags.topic ?? []).map(({ label }) => label);

export function openCorrections(found) {
  const address = { job: currentState().job, index: found.index, id: found.id };
  const [content, list] = [el("div", { class: "stack" }), el("ul", { class: "entries" })];
  const status = el("p", { class: "muted", role: "status" });
  const [input, options] = topicInput({ "aria-label": "A topic to add", placeholder: "A topic to add", required: true });
  const dialog = openDialog("Correct the topics",
    el("div", { class: "stack" }, el("h2", {}, "Correct the topics"), content, el("p", {}, button("Close", () => dialog.close()))));
  const page = location.search;
  let [topics, turn] = [topicsOf(found), 0];

  function row(label, state, action, change) {
    const name = state === "removed" ? el("s", {}, label) : label;
    return el("li", {},
      el("span", {}, name, state && el("span", { class: "muted" }, ` ${state} by an editor`)),
      button(action, () => save({ [change]: [label] }), { class: "chip", "aria-label": `${action} ${label}` }));
  }

  function showTopics({ added, removed }) {
    const hadFocus = list.contains(document.activeElement);
    show(list,
      added.map((label) => row(label, "added", "Take back", "reset")),
      topics.filter((label) => !added.includes(label) && !removed.includes(label)).map((label) => row(label, "", "Remove", "remove")),
      removed.map((label) => row(label, "removed", "Take back", "reset")));
    if (hadFocus) input.focus();
  }

  async function save(change) {
    const own = ++turn;
    try {
      const corrected = await post("corrections", { ...address, ...change });
      if (change.add) input.value = "";
      showTopics(corrected);
      show(status, withCode(`Saved. ${corrected.obstacle ?? "Writing the document…"}`));
      if (!corrected.obstacle) await follow(corrected, own, change.reset ? POLLS_AFTER_A_RESET : 0);
    } catch (error) {
      show(status, el("span", { class: "alert" }, withCode(error.message)));
    }
  }

  /** Until a search shows the correction. The page behind is drawn again whenever the topics change. */
  async function follow(corrected, own, leastPolls) {
    for (let polls = 0; polls < MOST_POLLS; polls++) {
      await pause(POLL_MS);
      const now = topicsOf(await get("document", address));
      if (own !== turn || location.search !== page) return;
      const hasChanged = String(now) !== String(topics);
      if (hasChanged) {
        topics = now;
        showTopics(corrected);
        go(page);
      }
      const isShown = corrected.added.every((label) => now.includes(label)) && !corrected.removed.some((label) => now.includes(label));
      if (isShown && (hasChanged || polls >= leastPolls)) return show(status, "Done.");
    }
    show(status, "Saved. The document will show it when the index refreshes.");
  }

  function onsubmit(event) {
    event.preventDefault();
    save({ add: [input.value] });
  }

  async function load() {
    show(content, loading("Loading…"));
    try {
      showTopics(await get("corrections", address));
      show(content,
        el("p", { class: "muted" }, "A correction stays when the document is indexed again, and teaches the next edition."),
        list, el("form", { class: "row adding", onsubmit }, input, options, el("button", { class: "primary" }, "Add")), status);
      input.focus();
    } catch (error) {
      show(content, failure(error, load));
    }
  }

  load();
}
