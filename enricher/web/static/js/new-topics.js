// Add a topic after seeing the documents that would get it, and accept or decline the new subjects that wait.
import { get, post } from "./api.js";
import { button, counted, el, highlighted, number, show, withCode } from "./dom.js";
import { confirmation, newHeadingBox, topicInput } from "./edit-dialog.js";
import { titleOf } from "./explore.js";
import { currentState, go } from "./state.js";

const field = (question, input) => el("label", { class: "stack target" }, el("span", { class: "muted" }, question), input);

/** A proposal fills the fields in. */
export function openNewTopic({ label = "", synonyms = [], broader } = {}) {
  const { job } = currentState();
  const name = el("input", { name: "label", value: label, maxlength: 100, autocomplete: "off", autofocus: true });
  const others = el("input", { name: "synonyms", value: synonyms.join(", "), autocomplete: "off" });
  const [parent, parents] = topicInput({ name: "broader", value: broader });
  // A proposal's broader topic may itself be waiting.
  const [isNew, newHeading] = newHeadingBox(Boolean(broader));

  async function plan() {
    const wanted = name.value.trim();
    if (!wanted) return null;
    const planned = await post("rules/plan", { job, action: "add", label: wanted, target: parent.value, is_new_target: isNew.checked,
      synonyms: others.value.split(",") });
    const trial = await post("topics/try", { job, add: planned.add, remove: planned.remove });
    return { ...planned, job, summary: `Added the topic “${wanted}”`, documents: trial.documents, mentioning: planned.documents, addsTopic: true,
      preview: trialResults(trial) };
  }

  confirmation("Add a topic", [
    field("Label", name),
    field("Other ways to write it, with commas between", others),
    field("Put it under this topic, or leave empty for the top", parent),
    newHeading,
    parents,
  ], plan);
}

function trialResults({ documents, examples }) {
  if (!examples.length) return el("p", { class: "caution" }, "No document would get it now. A document gets it by its words, so try more synonyms.");
  return [
    el("p", {}, "This gives it to about ", el("strong", {}, counted(documents, "document")), ", such as these. You can undo it."),
    el("ul", { class: "entries examples", tabindex: 0, "aria-label": "Documents that would get it" }, examples.map((found) =>
      el("li", { lang: found.language }, el("div", {},
        el("strong", {}, titleOf(found)),
        found.paragraphs.map((segments) => el("p", { class: "muted" }, highlighted(segments))))))),
  ];
}

export async function proposalsCard(job, signal) {
  const proposals = await get("topics/proposed", { job }, signal);
  const trouble = el("p", { class: "alert", role: "alert", hidden: true });
  const decline = ({ id }) =>
    post("topics/decline", { job, ids: [id] }).then(() => go(location.search), (error) => (show(trouble, withCode(error.message)).hidden = false));
  const row = (one) =>
    el("li", {},
      el("span", {}, el("strong", {}, one.label), one.broader && ` under ${one.broader}`, " ", el("span", { class: "count" }, number(one.documents))),
      el("span", { class: "row" },
        button("Accept", () => openNewTopic(one), { class: "chip", "aria-label": `Accept ${one.label}` }),
        button("Decline", () => decline(one), { class: "chip", "aria-label": `Decline ${one.label}` })));
  return proposals.length > 0 &&
    el("section", { class: "card stack proposals" },
      el("h2", {}, "New subjects"),
      el("p", { class: "muted" }, "Recent documents share these, and the list lacks them."),
      trouble,
      el("ul", { class: "entries" }, proposals.map(row)));
}
