// Each job's coverage, backlog, rate and failures, kept up to date while the view is open.
import { get } from "./api.js";
import { counted, el, number, show, table, withCode } from "./dom.js";
import { noJob } from "./notices.js";

const REFRESH_MS = 3000;

export async function statusView(signal) {
  const cards = el("div", { class: "stack" });
  const warning = el("p", { class: "alert", role: "alert", hidden: true });
  let shown;

  async function load() {
    const jobs = await get("status", {}, signal);
    // Redrawing would drop a text selection, so only news does it.
    if (shown !== (shown = JSON.stringify(jobs))) show(cards, jobs.length ? jobs.map(jobCard) : noJob());
    warning.hidden = true;
  }

  async function refresh() {
    if (signal.aborted) return;
    if (!document.hidden) await load().catch((error) => (show(warning, "Out of date. ", withCode(error.message)).hidden = false));
    setTimeout(refresh, REFRESH_MS);
  }

  await load();
  setTimeout(refresh, REFRESH_MS);
  return el("div", { class: "stack" }, el("h1", {}, "Status"), warning, cards);
}

function duration(seconds) {
  if (seconds < 90) return `${Math.round(seconds)} s`;
  return seconds < 5400 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}

function condition(job) {
  if (job.alerts.length) return "Needs attention";
  if (job.paused) return "Paused";
  return job.backlog ? "Enriching" : "Up to date";
}

const figure = (name, value, note) =>
  el("div", {}, el("dt", { class: "label" }, name), el("dd", { class: "figure" }, value), el("dd", { class: "muted" }, note));

function jobCard(job) {
  const waiting = job.seconds_to_finish ? `about ${duration(job.seconds_to_finish)} to go` : "documents waiting";
  const remarks = [
    ...Object.entries(job.waiting_for_language).map(([code, count]) => `${counted(count, "document")} waiting for a model for \`${code}\``),
    ...job.problems.filter((problem) => !problem.is_blocking).map(({ index, message }) => `${index}: ${message}`),
    job.relearn,
  ];
  return el("section", { class: "card stack" },
    el("div", { class: "row spread" },
      el("h2", {}, job.index), el("span", { class: job.alerts.length ? "badge bad" : "badge" }, condition(job))),
    el("p", { class: "muted" }, [
      `${job.fields.join(", ")} → ${job.output_field}`,
      job.watcher_alive ? "watcher running" : "no watcher",
      counted(job.workers.length, "worker"),
    ].join(" · ")),
    el("progress", { value: job.coverage, "aria-label": "Coverage" }),
    el("dl", { class: "figures" },
      figure("Coverage", `${Math.floor(job.coverage * 1000) / 10}%`, `${number(job.enriched + job.skipped)} of ${counted(job.documents, "document")}`),
      figure("Backlog", number(job.backlog), waiting),
      figure("Rate", number(job.documents_per_second), "documents a second"),
      figure("Failures", number(job.failed), `and ${number(job.skipped)} skipped`)),
    job.alerts.map((alert) => el("p", { class: "alert" }, withCode(alert[0].toUpperCase() + alert.slice(1)))),
    remarks.filter(Boolean).map((remark) => el("p", { class: "muted" }, withCode(remark))),
    job.failures.length > 0 &&
      table(["Failed document", "Reason", "When"],
        job.failures.map(({ index, id, reason, time }) => [`${index} / ${id}`, reason, new Date(time).toLocaleString()])));
}
