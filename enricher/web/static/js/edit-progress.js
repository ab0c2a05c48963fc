// Make an edit, follow it through the documents, and offer to undo it.
import { pause, post } from "./api.js";
import { button, counted, el, number, show, withCode } from "./dom.js";
import { currentState, go } from "./state.js";

const POLL_MS = 700;
const AFTER_FAILURE_MS = 5000;
// How long to go on looking, once the watcher has finished, for a search to show it.
const POLLS_FOR_A_REFRESH = 6;
const banner = el("section", { class: "card stack latest", "aria-label": "Your latest edit" });
let latest = null;

export const latestEdit = (job) => latest?.job === job && banner;

const redraw = () => currentState().view === "edit" && go(location.search);

export async function applyEdit(edit) {
  const { job, add, remove, based_on } = edit;
  await post("rules", { job, add, remove, based_on });
  latest = edit;
  follow(edit);
  redraw();
}

async function follow(edit) {
  const { job, add, remove, documents, summary, isUndoing, addsTopic } = edit;
  const [bar, words] = [el("progress", { max: documents || 1, value: 0, "aria-label": "Progress" }), el("p", { class: "muted", role: "status" }, "Saved.")];
  const complain = (error) => show(words, el("span", { class: "alert" }, withCode(error.message)));
  const say = (text) => words.textContent === text.replaceAll("`", "") || show(words, withCode(text));

  async function undo({ target }) {
    target.disabled = true;
    try {
      const planned = await post("rules/preview", { job, add: remove, remove: add });
      await applyEdit({ ...planned, job, summary, isUndoing: !isUndoing });
    } catch (error) {
      complain(error);
      target.disabled = false;
    }
  }

  function dismiss() {
    latest = null;
    banner.remove();
  }

  show(banner,
    el("div", { class: "row spread" },
      el("strong", {}, isUndoing && "Undid: ", summary),
      el("div", { class: "row" }, button(isUndoing ? "Redo" : "Undo", undo, { "data-key": "undo" }), button("Close", dismiss))),
    bar, words);
  for (let finishedPolls = 0; latest === edit; ) {
    const progress = await post("rules/progress", { job, add, remove }).catch((error) => void complain(error));
    if (latest !== edit) return;
    finishedPolls = progress?.is_finished ? finishedPolls + 1 : 0;
    // A count cannot see a keyphrase that only changes its case, so with none only the watcher can tell.
    if (addsTopic && progress) {
      // The count is of the documents that mention it and lack it, and some of those never get it.
      const given = Math.min(edit.mentioning - progress.remaining, documents - 1);
      progress.remaining = finishedPolls > 1 ? 0 : Math.max(documents - given, 1);
    }
    if ((progress?.remaining === 0 && (documents || finishedPolls)) || finishedPolls > POLLS_FOR_A_REFRESH) {
      bar.value = bar.max;
      say(progress.remaining ? "Done. If the lists do not show it yet, they will when the index refreshes." : "Done.");
      return redraw();
    }
    if (progress) {
      bar.value = Math.max(documents - progress.remaining, 0);
      say(progress.obstacle || !documents ? `Saved. ${progress.obstacle ?? "Checking the documents…"}` : `Rewriting: ${number(bar.value)} of ${counted(documents, "document")}.`);
    }
    await pause(progress ? POLL_MS : AFTER_FAILURE_MS);
  }
}
