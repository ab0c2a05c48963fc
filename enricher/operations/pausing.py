"""Stop all of a job's writes, and wait until that is so."""

import time
from collections.abc import Callable
from contextlib import suppress

from enricher.errors import UnavailableError
from enricher.index.cluster import RejectedError
from enricher.index.feed import refresh
from enricher.index.targets import resolve
from enricher.index.tasks import our_writes_in_progress
from enricher.jobs.job import Job
from enricher.jobs.reports import read_report
from enricher.jobs.store import Store

# A worker looks for a pause just before each write. This is for one that looked just before the pause.
_CHECK_TO_WRITE_SECONDS = 1
_PATIENCE_SECONDS = 180


def pause_all(store: Store, jobs: list[Job]) -> None:
    """Return when the last write has ended and is searchable, so that an update or delete by query meets none."""
    for job in jobs:
        store.change_controls(job.id, paused="all")
    time.sleep(_CHECK_TO_WRITE_SECONDS)
    _await(lambda: all(_has_settled(store, job) for job in jobs))
    # Pushed documents, and the batches of a watcher that has died, are in no report.
    writes = our_writes_in_progress(store.cluster)
    _await(lambda: not writes or writes.isdisjoint(our_writes_in_progress(store.cluster)))
    for target in (target for job in jobs for target in resolve(store.cluster, job.index) if not target.is_closed):
        with suppress(RejectedError):  # It was deleted meanwhile.
            refresh(store.cluster, target.name)


def _has_settled(store: Store, job: Job) -> bool:
    report = read_report(store, job.id)
    if report is None or not report.is_alive:
        return True
    return report.paused == "all" and not (report.in_flight and report.workers)


def _await(is_so: Callable[[], bool]) -> None:
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while not is_so():
        if time.monotonic() > deadline:
            raise UnavailableError("The pause is stored, but some of our writes have not ended yet. Run this again.")
        time.sleep(0.2)
