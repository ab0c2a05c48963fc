// The queue of the least sure topics, answered from the keyboard, and what the answers teach the list.
import { get, post } from "./api.js";
import { button, counted, el, highlighted, number, show, table, withCode } from "./dom.js";
import { openDialog } from "./edit-dialog.js";
import { titleOf } from "./explore.js";
import { failure, loading, notice } from "./notices.js";
import { freshLink } from "./state.js";

// Each batch is chosen by the answers so far.
const BATCH = 10;
const MOST_AT_ONCE = 50;

export async function questionsView({ job }, signal) {
  const card = el("div", { class: "stack", "aria-live": "polite" });
  const [tally, trouble] = [el("span", { class: "muted tally" }), el("p", { class: "alert", role: "alert", hidden: true })];
  const nameOf = ({ topic, document }) => JSON.stringify([document.index, document.id, topic]);
  const [answered, skipped] = [[], new Set()];
  let [waiting, answers] = [[], 0];
  // Keys may come faster than the server answers. Each is for the question that was on the screen, so they are sent in order.
  let sending = Promise.resolve();

  async function fetchQuestions() {
    const fetched = await get("corrections/questions", { job, size: Math.min(BATCH + skipped.size, MOST_AT_ONCE) }, signal);
    waiting = fetched.questions.filter((one) => !skipped.has(nameOf(one)));
    answers = fetched.answers;
  }

  async function refill() {
    show(card, loading("Choosing the next ones…"));
    try {
      await sending;
      await fetchQuestions();
      showQuestion();
    } catch (error) {
      show(card, failure(error, refill));
    }
  }

  function send(question, change, onFailure) {
    const { topic, document: { index, id } } = question;
    sending = sending.then(() => post("corrections", { job, index, id, [change]: [topic] })).then(
      () => (trouble.hidden = true),
      (error) => {
        show(trouble, `Your answer on “${topic}” was not saved. `, withCode(error.message)).hidden = false;
        onFailure();
        showTally();
      });
  }

  const showTally = () => show(tally, `${counted(answers, "answer")} so far`);

  function answer(change) {
    const question = waiting.shift();
    if (!question) return;
    if (change) {
      answers++;
      answered.push(question);
      send(question, change, () => answers--);
    } else {
      skipped.add(nameOf(question));
    }
    if (waiting.length) showQuestion();
    else refill();
  }

  function undo() {
    if (!answered.length || card.querySelector(".loading")) return;
    const question = answered.pop();
    answers--;
    send(question, "reset", () => answers++);
    waiting.unshift(question);
    showQuestion();
  }

  const KEYS = { y: () => answer("add"), n: () => answer("remove"), s: () => answer(null), u: undo };
  const keyButton = (text, key, attributes) =>
    button([text, " ", el("kbd", {}, key.toUpperCase())], KEYS[key], { "aria-keyshortcuts": key, "aria-label": text, ...attributes });
  const undoing = keyButton("Undo", "u");
  const choices = el("div", { class: "row answers" }, keyButton("Yes", "y"), keyButton("No", "n"), keyButton("Skip", "s"), undoing);

  function showQuestion() {
    showTally();
    undoing.disabled = !answered.length;
    if (!waiting.length) return show(card, notice("Nothing is left to ask", "The sampled documents have no predicted topic that is still open."));
    const [{ topic, document: found }] = waiting;
    show(card, el("article", { class: "card stack question" },
      el("h2", {}, "Should this document be under ", el("span", { class: "chip topic" }, topic), "?"),
      el("h3", { lang: found.language }, titleOf(found)),
      found.paragraphs.map((segments) => el("p", { lang: found.language }, highlighted(segments))),
      el("p", { class: "muted" },
        el("a", { href: `./${freshLink({ index: found.index, id: found.id })}`, target: "_blank", rel: "opener" }, "Read all of it"))));
  }

  function onkeydown(event) {
    const isTyping = event.target.closest("input, select, textarea, dialog");
    if (isTyping || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
    KEYS[event.key.toLowerCase()]?.();
  }

  await fetchQuestions();
  showQuestion();
  document.addEventListener("keydown", onkeydown, { signal });
  return el("div", { class: "stack narrow", "data-title": "Check topics" },
    el("a", { href: freshLink({ view: "edit" }) }, "← Back to editing"),
    el("h1", {}, "Check the least sure topics"),
    el("p", { class: "muted" }, "A no takes the topic off the document. All the answers together teach the list how freely to give each topic."),
    el("div", { class: "row spread" }, choices, el("div", { class: "row" }, tally, button("Teach the list", () => sending.then(() => openTeaching(job))))),
    trouble, card);
}

function openTeaching(job) {
  const content = el("div", { class: "stack", role: "status" });
  const confirm = button("Confirm", () => teach(false), { class: "primary", disabled: true });
  const dialog = openDialog("Teach the list",
    el("div", { class: "stack" }, el("h2", {}, "Teach the list"), content, el("div", { class: "row" }, confirm, button("Close", () => dialog.close()))));

  async function teach(dry_run) {
    confirm.disabled = true;
    show(content, loading("Learning from the answers…"));
    try {
      const taught = await post("corrections/teach", { job, dry_run });
      if (!taught.is_new) return show(content, el("p", {}, "The answers so far teach nothing new."));
      if (!dry_run) return show(content, el("p", {}, withCode("Done. The watcher rewrites those documents. `enricher learn INDEX --undo` goes back.")));
      show(content,
        taught.changes.length > 0 && el("div", { class: "examples", tabindex: 0 },
          table(["Topic", "Documents now", "Afterwards"], taught.changes.map(({ topic, before, after }) => [topic, number(before), number(after)]))),
        el("p", {}, "This rewrites about ", el("strong", {}, counted(taught.documents, "document")), "."));
      confirm.disabled = false;
    } catch (error) {
      show(content, failure(error, () => teach(dry_run)));
    }
  }

  teach(true);
}
