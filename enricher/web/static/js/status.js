// Each job's coverage, backlog, rate and left-out documents, kept up to date while the view is open.
import { get, pause } from "./api.js";
import { capitalised, counted, el, number, show, table, withCode } from "./dom.js";
import { loading, noJob } from "./notices.js";
import { freshLink } from "./state.js";

const REFRESH_MS = 3000;
// Past these, the figures and a watcher's report are overdue. An idle watcher reports every five seconds.
const STALE_SECONDS = 8;
const SILENT_SECONDS = 10;

export function statusView(signal) {
  const cards = el("div", { class: "stack" }, loading("Asking the cluster…"));
  const [age, warning] = [el("p", { class: "muted age" }), el("p", { class: "alert", role: "alert", hidden: true })];
  const opened = Date.now();
  let [jobs, measured, fault, shown] = [];

  function draw() {
    const seconds = (Date.now() - (measured ?? opened)) / 1000;
    const trouble = fault ?? (seconds > STALE_SECONDS ? "The cluster or the server is slow to answer." : null);
    if (jobs) age.textContent = `Figures from ${duration(seconds)} ago`;
    // Redrawing would drop a text selection, so only news does it.
    const news = JSON.stringify([trouble, jobs?.map((job) => ({ ...job, watcher_seen_seconds: isSilent(job) }))]);
    if (shown === (shown = news)) return;
    show(warning, trouble && [jobs && "These figures are out of date. ", withCode(trouble)]).hidden = !trouble;
    if (jobs) show(cards, jobs.length ? jobs.map((job) => jobCard(job, Boolean(trouble))) : noJob());
  }

  async function keepAsking() {
    while (!signal.aborted) {
      const asked = Date.now();
      if (!document.hidden) {
        await get("status", {}, signal).then((found) => ([jobs, measured, fault] = [found, asked, null]), (error) => (fault = error.message));
      }
      draw();
      await pause(REFRESH_MS);
    }
  }

  const ticking = setInterval(draw, 1000);
  signal.addEventListener("abort", () => clearInterval(ticking));
  keepAsking();
  return el("div", { class: "stack" }, el("div", { class: "row spread" }, el("h1", {}, "Status"), age), warning, cards);
}

function duration(seconds) {
  if (seconds < 90) return `${Math.round(seconds)} s`;
  return seconds < 5400 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}

const isSilent = (job) => job.watcher_seen_seconds > SILENT_SECONDS;

/** The badge's words and its style. Only a job that is being kept up to date is green. */
function condition(job, isStale) {
  if (isStale) return ["Unknown", "warn"];
  if (job.alerts.length) return ["Needs attention", "bad"];
  if (!job.watcher_alive) return ["Not watching", "warn"];
  if (isSilent(job)) return ["Watcher silent", "warn"];
  if (job.paused) return ["Paused", "warn"];
  return [job.backlog ? "Enriching" : "Up to date", "good"];
}

const figure = (name, value, note) =>
  el("div", {}, el("dt", { class: "label" }, name), el("dd", { class: "figure" }, value), el("dd", { class: "muted" }, note));

function leftOut(job, outcome, documents, total) {
  const row = ({ index, id, reason, remedy, time }) => [
    [el("a", { href: freshLink({ job: job.id, index, id }) }, `${index} / ${id}`), time && el("p", { class: "muted" }, new Date(time).toLocaleString())],
    withCode(capitalised(reason)),
    withCode(remedy),
  ];
  return documents.length > 0 && el("div", { class: `left-out ${outcome.toLowerCase()}` },
    table([`${outcome} document`, "Reason", "Remedy"], documents.map(row)),
    total > documents.length && el("p", { class: "muted" }, withCode(`And ${number(total - documents.length)} more, which \`enricher failures${outcome === "Skipped" ? " --skipped" : ""}\` lists.`)));
}

function jobCard(job, isStale) {
  const waiting = job.seconds_to_finish ? `about ${duration(job.seconds_to_finish)} to go` : "documents waiting";
  const [verdict, style] = condition(job, isStale);
  const remarks = [
    ...Object.entries(job.waiting_for_language).map(([code, count]) => `${counted(count, "document")} read with no tagger; \`enricher models install ${code}\` gives better phrases`),
    ...job.problems.filter((problem) => !problem.is_blocking).map(({ index, message }) => `${index}: ${message}`),
    ...job.unusable_filters,
    job.relearn,
  ];
  return el("section", { class: `card stack job${isStale ? " stale" : ""}` },
    el("div", { class: "row spread" }, el("h2", {}, job.index), el("span", { class: `badge ${style}` }, verdict)),
    el("p", { class: "muted" }, [
      `${job.fields.join(", ")} → ${job.output_field}`,
      !job.watcher_alive ? "no watcher" : isSilent(job) ? `watcher silent for over ${SILENT_SECONDS} s` : "watcher running",
      counted(job.workers.length, "worker"),
    ].join(" · ")),
    el("progress", { value: job.coverage, "aria-label": "Coverage" }),
    el("dl", { class: "figures" },
      figure("Coverage", `${Math.floor(job.coverage * 1000) / 10}%`, `${number(job.enriched + job.skipped)} of ${counted(job.documents, "document")}`),
      figure("Backlog", number(job.backlog), waiting),
      figure("Rate", number(job.documents_per_second), "documents a second"),
      figure("Failures", number(job.failed), `and ${number(job.skipped)} skipped`)),
    job.alerts.map((alert) => el("p", { class: "alert" }, withCode(capitalised(alert)))),
    !job.watcher_alive && el("p", { class: "caution" }, withCode(`New and changed documents get no facets until \`enricher run ${job.index}\` runs.`)),
    remarks.filter(Boolean).map((remark) => el("p", { class: "muted" }, withCode(remark))),
    leftOut(job, "Failed", job.failures, job.failed),
    leftOut(job, "Skipped", job.skips, job.skipped));
}
