"""Commands for whoever looks after a running job."""

from datetime import timedelta
from typing import TYPE_CHECKING, Annotated

import typer

from enricher.cli import options
from enricher.cli.extract import print_json
from enricher.errors import ConfigurationError

if TYPE_CHECKING:
    from enricher.jobs.job import Job
    from enricher.jobs.store import Store
    from enricher.operations.status import JobStatus


def status(index: options.JobIndex = None, as_json: options.AsJson = False) -> None:
    """Show coverage, backlog, lag and workers. Exits 1 if something needs attention, 2 if it cannot tell."""
    from enricher.operations.status import job_status

    settings, store = options.connect()
    statuses = [job_status(store, job, settings) for job in store.jobs(index)]
    is_healthy = not any(job.alerts for job in statuses)
    if as_json:
        print_json({"healthy": is_healthy, "jobs": [job.model_dump() for job in statuses]}, indent=2)
    else:
        print("\n\n".join(map(_describe, statuses)) or "No jobs yet. Start one with `enricher run INDEX --fields ...`.")
    raise typer.Exit(0 if is_healthy else 1)


def failures(
    index: options.JobIndex = None,
    retry: Annotated[bool, typer.Option("--retry", help="Try them all again.")] = False,
    skipped: Annotated[bool, typer.Option("--skipped", help="List the skipped documents instead.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print a line of JSON for each.")] = False,
) -> None:
    """List the documents that were parked, and why."""
    from enricher.jobs.reports import read_report

    if skipped and retry:
        raise ConfigurationError("--retry is for parked documents. A skipped one is done again when its cause is gone.")
    _, store = options.connect()
    if skipped:
        _list_skipped(store, index, as_json)
        return
    total = 0
    for job in store.jobs(index):
        count = store.count("failure", job.id)
        total += count
        if retry and count:
            store.change_controls(job.id, retry=True)
            report = read_report(store, job.id)
            when = "now" if report and report.is_alive else "when its watcher next runs"
            print(f"{job.index}: {count:,} will be tried again {when}.")
        if retry:
            continue
        for record in store.all("failure", job.id):
            if as_json:
                print_json({name: value for name, value in record.items() if name not in ("fingerprint", "seen")})
            else:
                print(f"{record['time']}  {record['index']}  {record['id']!r}  {record['reason']}")
    if not total and not as_json:
        print("No failures.")


def pause(
    index: options.JobIndex = None,
    everything: Annotated[bool, typer.Option("--all", help="Stop enriching new and changed documents too.")] = False,
) -> None:
    """Pause the backfill, until `resume`. With --all, return when our last write has ended and is searchable."""
    if not everything:
        _control(index, "the backfill is paused", paused="backfill")
        return
    from enricher.operations.pausing import pause_all

    _, store = options.connect()
    jobs = _some_jobs(store, index)
    pause_all(store, jobs)
    print("\n".join(f"{job.index}: all work is paused." for job in jobs))


def resume(index: options.JobIndex = None) -> None:
    """Go on after `pause`."""
    _control(index, "resumed", paused=None)


def throttle(
    rate: Annotated[float, typer.Argument(min=0, help="Documents a second; 0 lifts the limit.")],
    index: options.JobIndex = None,
) -> None:
    """Limit the backfill's rate, also while it runs."""
    _control(index, f"the backfill is limited to {rate:g} a second" if rate else "no limit", max_rate=rate or None)


def forget(index: options.Index, yes: options.Yes = False, output_field: options.OutputField = None) -> None:
    """End a job and drop its state and aliases, leaving the documents as they are."""
    from enricher.operations import removal
    from enricher.operations.job_choice import choose_job

    settings, store = options.connect(output_field=output_field)
    job = choose_job(store, index, settings.given("output_field"))
    others = [other for other in store.jobs() if other.id != job.id]
    if not yes and job.rules and all(other.rules != job.rules for other in others):
        question = f"No other job has this one's rules, which `enricher rules {index}` prints. Drop them with the job?"
        typer.confirm(question, abort=True, err=True)
    if not yes and removal.has_own_corrections(store, job, others):
        typer.confirm("No other job has this one's corrections of documents. Drop them too?", abort=True, err=True)
    leftovers = removal.forget(store, job)
    print(f"Forgot the job for {job.index}. Its documents keep {job.ours}.")
    for leftover in leftovers:
        print(f"Left: {leftover}.")
    raise typer.Exit(1 if leftovers else 0)


def remove(
    index: options.Index,
    yes: options.Yes = False,
    output_field: options.OutputField = None,
    writer_versions: options.WriterVersions = None,
) -> None:
    """Take our fields, aliases and state away again."""
    from enricher.operations.removal import Removal

    settings, store = options.connect(output_field=output_field, writer_versions=writer_versions)
    removal = Removal(store, index, settings)
    ours = removal.job.ours
    question = f"Remove {ours} from the documents of {removal.describe_scope()}, and end the job?"
    if not yes:
        typer.confirm(question, abort=True, err=True)
    removal.run()
    print(f"Removed our fields from {removal.cleaned:,} documents, and our aliases and state.")
    for leftover in removal.leftovers:
        print(f"Left: {leftover}. Run this again once that is fixed.")
    if removal.indices:
        print(f"The engine cannot drop a field from a mapping, so {ours} stay there, unused.")
    raise typer.Exit(1 if removal.leftovers else 0)


def _control(index: str | None, outcome: str, **changes: object) -> None:
    _, store = options.connect()
    for job in _some_jobs(store, index):
        store.change_controls(job.id, **changes)
        print(f"{job.index}: {outcome}.")


def _some_jobs(store: "Store", index: str | None) -> "list[Job]":
    if jobs := store.jobs(index):
        return jobs
    raise ConfigurationError("There is no job yet. Start one with `enricher run INDEX --fields ...`.")


def _list_skipped(store: "Store", index: str | None, as_json: bool) -> None:
    from enricher.operations.status import skipped_documents

    is_empty = True
    for record in (record for job in store.jobs(index) for record in skipped_documents(store, job)):
        is_empty = False
        if as_json:
            print_json(record)
        else:
            print(f"{record['index']}  {record['id']!r}  {record['reason']}")
    if is_empty and not as_json:
        print("No skipped documents.")


def _describe(job: "JobStatus") -> str:
    waiting = ", ".join(f"{count:,} lack the tagger for {code!r}" for code, count in job.waiting_for_language.items())
    finish = f", about {timedelta(seconds=job.seconds_to_finish)} to go" if job.seconds_to_finish else ""
    limit = f", backfill limited to {job.max_rate:g}" if job.max_rate else ""
    uncovered, proposed = job.recent_without_topic, ", ".join(job.proposed_topics[:5])
    rows = [
        ("coverage", f"{int(job.coverage * 1000) / 10}% of {job.documents:,} documents"),
        ("enriched", f"{job.enriched:,} ({waiting})" if waiting else f"{job.enriched:,}"),
        ("skipped", f"{job.skipped:,}"),
        ("failed", f"{job.failed:,}"),
        ("backlog", f"{job.backlog:,}{finish}"),
        ("lag", "unknown" if job.lag_seconds is None else f"{job.lag_seconds:g} s"),
        ("rate", f"{job.documents_per_second:g} documents a second{limit}"),
        ("watcher", "running" if job.watcher_alive else "not running"),
        ("workers", f"{len(job.workers)}, with {sum(worker.processes for worker in job.workers)} processes"),
        ("profile", job.profile or "none"),
        *([("topics", f"{uncovered:.0%} of the recent documents have none")] if uncovered is not None else []),
        *([("proposed", f"{proposed}; see `enricher topics {job.index} --proposed`")] if proposed else []),
        *([("relearn", job.relearn)] if job.relearn else []),
        *([("paused", f"{job.paused}; `enricher resume` goes on")] if job.paused else []),
        *(("note", f"{problem.index}: {problem.message}") for problem in job.problems if not problem.is_blocking),
        *(("ALERT", alert) for alert in job.alerts),
    ]
    heading = f"{job.index}: {', '.join(job.fields)} -> {job.output_field} ({job.method})"
    return "\n".join([heading, *(f"  {name:<9} {value}" for name, value in rows)])
