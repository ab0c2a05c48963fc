// Explain any pasted text, without indexing it.
import { post } from "./api.js";
import { el, show } from "./dom.js";
import { explanationPanel } from "./explanation.js";
import { failure, loading, notice } from "./notices.js";

const EXAMPLE = `Heat pumps for rented homes

The city council will pay landlords to replace gas boilers with heat pumps. A heat pump costs less to run than a gas \
boiler, but only in homes with good insulation, so the grant also covers loft insulation and double glazing. \
The Environment Agency expects the scheme to cut carbon emissions from housing by a fifth.`;
// Kept out of the URL, since it may be long or private.
let draft = "";

export function textView({ job }, signal) {
  const box = el("textarea", { id: "text", rows: 12, required: true, placeholder: "Paste an article, an abstract or a ticket",
    oninput: () => (draft = box.value) }, draft);
  const answer = el("div", {}, notice("Keyphrases appear here", "With the parts of each score, and the semantic graph."));
  let latest = 0;

  async function explain(event) {
    event?.preventDefault();
    const turn = ++latest;
    show(answer, loading("Extracting…"));
    const content = await post("explain", { text: box.value, job: job || null }, signal)
      .then((explanation) => explanationPanel(explanation), (error) => failure(error, explain));
    if (turn === latest && !signal.aborted) show(answer, content).scrollIntoView({ block: "nearest" });
  }

  function useExample() {
    box.value = draft = EXAMPLE;
    explain();
  }

  return el("div", { class: "halves" },
    el("form", { class: "card stack", onsubmit: explain },
      el("h1", {}, el("label", { for: "text" }, "Try a text")),
      el("p", { class: "muted" }, job ? "It is read with the chosen index's settings. Nothing is stored." : "Nothing is stored."),
      box,
      el("div", { class: "row" },
        el("button", { class: "primary" }, "Extract keyphrases"),
        el("button", { type: "button", onclick: useExample }, "Use an example"))),
    answer);
}
