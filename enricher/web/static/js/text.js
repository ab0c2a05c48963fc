// Explain any pasted text, without indexing it.
import { get, post } from "./api.js";
import { button, el, show, withCode } from "./dom.js";
import { explanationPanel } from "./explanation.js";
import { failure, loading, notice } from "./notices.js";

const EXAMPLE = `Heat pumps for rented homes

The city council will pay landlords to replace gas boilers with heat pumps. A heat pump costs less to run than a gas \
boiler, but only in homes with good insulation, so the grant also covers loft insulation and double glazing. \
The Environment Agency expects the scheme to cut carbon emissions from housing by a fifth.`;
// The most that the server explains.
const LONGEST_TEXT = 200000;
const languageNames = new Intl.DisplayNames(["en"], { type: "language", fallback: "none" });

// The text is kept by this tab, and out of the URL, since it may be long or private. The example never replaces it.
const draft = () => sessionStorage.getItem("draft") ?? "";

/** `job` is missing if the cluster is away, or has no job named `wanted`. */
export async function textView(job, wanted, signal) {
  const languages = await get("languages", {}, signal);
  const box = el("textarea", { id: "text", rows: 12, required: true, placeholder: "Paste an article, an abstract or a ticket", oninput }, draft());
  const language = el("select", { id: "language", onchange: explainAgain },
    el("option", { value: "" }, "Automatic"),
    languages.map(({ code, name, is_installed }) => el("option", { value: code }, is_installed ? name : `${name} (not installed)`)));
  const usesJob = el("input", { type: "checkbox", checked: Boolean(job), onchange: explainAgain });
  const restore = button("Restore my text", () => replaceText(displaced), { hidden: true });
  const answer = el("div", { class: "stack" }, notice("Keyphrases appear here", "With the reasons for each."));
  let latest = 0;
  let displaced = "";

  function oninput() {
    sessionStorage.setItem("draft", box.value.slice(0, LONGEST_TEXT));
  }

  function explainAgain() {
    if (latest && box.value) explain();
  }

  function replaceText(text) {
    if (box.value && box.value !== EXAMPLE) displaced = box.value;
    box.value = text;
    language.value = "";
    restore.hidden = [text, ""].includes(displaced);
    if (text !== EXAMPLE) oninput();
    explain();
  }

  function withoutJob() {
    usesJob.checked = false;
    explain();
  }

  function languageNote({ language: code }) {
    const source = language.value ? "as you chose" : usesJob.checked && job.language ? "as this index is set" : "found automatically";
    return code && el("p", { class: "muted language" }, "Read as ", el("strong", {}, languageNames.of(code) ?? "an unknown language"), `, ${source}.`);
  }

  async function explain(event) {
    event?.preventDefault();
    const turn = ++latest;
    const wayOut = usesJob.checked && button("Extract without this index's settings", withoutJob);
    show(answer, loading("Extracting…"));
    const request = { text: box.value, job: usesJob.checked ? job.id : null, language: language.value || null };
    const content = await post("explain", request, signal).then(
      (explanation) => [languageNote(explanation), explanationPanel(explanation)],
      (error) => failure(error, explain, wayOut));
    if (turn === latest && !signal.aborted) show(answer, content).scrollIntoView({ block: "nearest" });
  }

  return el("div", { class: "halves" },
    el("form", { class: "card stack", onsubmit: explain },
      el("h1", {}, el("label", { for: "text" }, "Try a text")),
      el("p", { class: "muted" }, "The server stores nothing. This tab keeps your text until you close it."),
      !job && wanted !== "" && el("p", { class: "caution" }, withCode(`The settings of \`${wanted}\` are not to be had, so the server's own apply.`)),
      box,
      el("div", { class: "row spread" },
        el("label", { class: "row" }, "Language", language),
        job && el("label", { class: "row" }, usesJob, `Use the settings of ${job.index}`)),
      el("div", { class: "row" },
        el("button", { class: "primary" }, "Extract keyphrases"), button("Use an example", () => replaceText(EXAMPLE)), restore)),
    answer);
}
