// Choose an edit, see how many documents it touches, and confirm it.
import { get, post } from "./api.js";
import { button, counted, el, show, withCode } from "./dom.js";
import { applyEdit } from "./edit-progress.js";
import { currentState, freshLink } from "./state.js";

const PAUSE_MS = 200;
// For each choice: its name, what to ask for, the server's action, and what to call it when it is done.
const CHOICES = {
  hide: { name: "Hide", action: "hide", summary: (label) => `Hid “${label}”` },
  rename: { name: "Rename", asks: "New label", action: "merge", summary: (label, to) => `Renamed “${label}” to “${to}”` },
  merge: { name: "Merge", asks: "Merge it into", action: "merge", summary: (label, to) => `Merged “${label}” into “${to}”` },
  move: { name: "Move", asks: "Put it under this topic, or leave empty for the top", action: "move",
    summary: (label, to) => `Moved “${label}” ${to ? `under “${to}”` : "to the top"}` },
};

/**
 * `plan` gives the edit that the fields now describe, or null. Only an edit whose count is shown can be confirmed.
 * An edit may bring a `preview` to show in place of that count.
 */
export function confirmation(title, fields, plan) {
  const effect = el("div", { class: "stack effect", role: "status" });
  const meanwhile = el("p", { class: "alert", role: "alert", hidden: true });
  const confirm = el("button", { class: "primary", disabled: true }, "Confirm");
  const dialog = openDialog(title,
    el("form", { class: "stack", onsubmit, oninput: replan },
      el("h2", {}, title), fields, meanwhile, effect, el("div", { class: "row confirming" }, confirm, button("Cancel", () => dialog.close()))));
  const complain = (error) => show(effect, el("p", { class: "alert" }, withCode(error.message)));
  let [planned, timer, turn] = [null, null, 0];

  function replan() {
    const own = ++turn;
    confirm.disabled = true;
    show(effect, el("p", { class: "muted" }, "Counting…"));
    clearTimeout(timer);
    timer = setTimeout(() => plan().then((edit) => own === turn && offer(edit), (error) => own === turn && complain(error)), PAUSE_MS);
  }

  function offer(edit) {
    planned = edit;
    confirm.disabled = !edit || edit.add.length + edit.remove.length === 0;
    if (confirm.disabled) return show(effect, edit && el("p", { class: "muted" }, "The rules already say so."));
    show(effect,
      edit.preview ?? el("p", {}, "This rewrites about ", el("strong", {}, counted(edit.documents, "document")), ". You can undo it."),
      el("pre", {}, [...edit.remove.map((line) => `− ${line}`), ...edit.add.map((line) => `+ ${line}`)].join("\n")));
  }

  function onsubmit(event) {
    event.preventDefault();
    confirm.disabled = true;
    applyEdit(planned).then(() => dialog.close(), (error) => {
      if (error.status === 409) {
        show(meanwhile, withCode(error.message), " Confirm again to put your edit in its place, or cancel.").hidden = false;
        return replan();
      }
      complain(error);
      confirm.disabled = false;
    });
  }

  replan();
}

export function openDialog(title, content) {
  const dialog = el("dialog", { class: "card", "aria-label": title, onclose: () => dialog.remove() }, content);
  document.body.append(dialog);
  dialog.showModal();
  addEventListener("popstate", () => dialog.close(), { once: true });
  return dialog;
}

/** An input that offers the job's topics as one types, and the list that it needs beside it. */
export function topicInput(attributes) {
  const options = el("datalist", { id: "topics" });
  const input = el("input", { maxlength: 100, list: "topics", autocomplete: "off", oninput, onfocus: oninput, ...attributes });

  async function oninput() {
    const find = input.value;
    const { values = [] } = await get("values", { job: currentState().job, facet: "topic", find }).catch(() => ({}));
    if (find === input.value) show(options, values.map(({ label }) => el("option", { value: label })));
  }

  return [input, options];
}

export function newHeadingBox(checked = false) {
  const box = el("input", { type: "checkbox", checked });
  return [box, el("label", { class: "row muted" }, box, "Make a new heading, if there is no such topic")];
}

export function openEditor(facet, { label, value = label }, choice = "rename", target = label) {
  const { job } = currentState();
  const input = el("input", { value: target, maxlength: 100, list: "labels", autocomplete: "off", autofocus: true, oninput: offerLabels });
  const [question, labels] = [el("span", { class: "muted" }), el("datalist", { id: "labels" })];
  const field = el("label", { class: "stack target" }, question, input);
  const [isNew, newHeading] = newHeadingBox();
  const choices = Object.keys(CHOICES).filter((one) => one !== "move" || facet === "topic");

  function ask() {
    field.hidden = !CHOICES[choice].asks;
    newHeading.hidden = choice !== "move";
    show(question, CHOICES[choice].asks);
  }

  function choose(one) {
    choice = one;
    input.value = choice === "rename" ? label : "";
    ask();
    offerLabels();
  }

  async function offerLabels() {
    const find = input.value;
    const { values = [] } = choice === "rename" ? {} : await get("values", { job, facet, find }).catch(() => ({}));
    if (find === input.value) show(labels, values.filter((one) => one.label !== label).map((one) => el("option", { value: one.label })));
  }

  async function plan() {
    const { action, asks, summary } = CHOICES[choice];
    const to = asks ? input.value.trim() : "";
    if (action === "merge" && [label, ""].includes(to)) return null;
    return { ...(await post("rules/plan", { job, action, label, target: to, is_new_target: isNew.checked })), job, summary: summary(label, to) };
  }

  ask();
  confirmation(`Edit “${label}”`, [
    el("p", { class: "muted" }, "A rule holds for topics, names and keyphrases alike. ",
      // Only a tab that has an opener inherits its tokens.
      el("a", { href: `./${freshLink({ filters: { [facet]: [value] } })}`, target: "_blank", rel: "opener" }, "See its documents")),
    el("div", { class: "row choices", role: "radiogroup", "aria-label": "What to do" }, choices.map((one) =>
      el("label", {}, el("input", { type: "radio", name: "choice", checked: one === choice, oninput: () => choose(one) }), CHOICES[one].name))),
    field,
    newHeading,
    labels,
  ], plan);
  input.select();
}

export function openRemoval(line) {
  const { job } = currentState();
  const plan = async () => ({ ...(await post("rules/preview", { job, remove: [line] })), job, summary: `Removed the rule “${line}”` });
  confirmation("Remove this rule?", [], plan);
}
