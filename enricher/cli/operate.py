"""Commands for whoever looks after a running job."""

from datetime import timedelta
from typing import TYPE_CHECKING

import typer

from enricher.cli import options
from enricher.cli.extract import print_json

if TYPE_CHECKING:
    from enricher.jobs.status import JobStatus
    from enricher.jobs.store import Store
    from enricher.settings import Settings


def status(index: options.JobIndex = None, as_json: options.AsJson = False) -> None:
    """Show coverage, backlog, lag and workers. Exits 1 if something needs attention, 2 if it cannot tell."""
    from enricher.jobs.status import job_status

    settings, store = _connect()
    statuses = [job_status(store, job, settings) for job in store.jobs(index)]
    is_healthy = not any(job.alerts for job in statuses)
    if as_json:
        print_json({"healthy": is_healthy, "jobs": [job.model_dump() for job in statuses]}, indent=2)
    else:
        print("\n\n".join(map(_describe, statuses)) or "No jobs yet. Start one with `enricher run INDEX --fields ...`.")
    raise typer.Exit(0 if is_healthy else 1)


def _connect() -> tuple["Settings", "Store"]:
    from enricher.index.cluster import Cluster
    from enricher.jobs.store import Store

    settings = options.settings_from({})
    return settings, Store(Cluster(settings))


def _describe(job: "JobStatus") -> str:
    waiting = ", ".join(f"{count:,} need a model for {code!r}" for code, count in job.waiting_for_language.items())
    finish = f", about {timedelta(seconds=job.seconds_to_finish)} to go" if job.seconds_to_finish else ""
    limit = f", backfill limited to {job.max_rate:g}" if job.max_rate else ""
    rows = [
        ("coverage", f"{int(job.coverage * 1000) / 10}% of {job.documents:,} documents"),
        ("enriched", f"{job.enriched:,}"),
        ("skipped", f"{job.skipped:,}" + (f" ({waiting})" if waiting else "")),
        ("failed", f"{job.failed:,}"),
        ("backlog", f"{job.backlog:,}{finish}"),
        ("lag", "unknown" if job.lag_seconds is None else f"{job.lag_seconds:g} s"),
        ("rate", f"{job.documents_per_second:g} documents a second{limit}"),
        ("watcher", "running" if job.watcher_alive else "not running"),
        ("workers", f"{len(job.workers)}, with {sum(worker.processes for worker in job.workers)} processes"),
        *([("paused", f"{job.paused}; `enricher resume` goes on")] if job.paused else []),
        *(("note", f"{problem.index}: {problem.message}") for problem in job.problems if not problem.is_blocking),
        *(("ALERT", alert) for alert in job.alerts),
    ]
    heading = f"{job.index}: {', '.join(job.fields)} -> {job.output_field} ({job.method})"
    return "\n".join([heading, *(f"  {name:<9} {value}" for name, value in rows)])
