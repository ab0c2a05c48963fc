"""Enrich the documents that a writer has named, and say what became of each."""

import logging
import time
from typing import get_args

from enricher.errors import EnricherError, UnavailableError
from enricher.index.description import describe, read_settings
from enricher.index.documents import read_heads
from enricher.index.hazards import Cause, Hazard
from enricher.index.preflight import prepare
from enricher.index.targets import Target
from enricher.index.writeback import Destination, VersionChangedError
from enricher.jobs.admission import Admission
from enricher.jobs.job import Job
from enricher.jobs.store import Store
from enricher.jobs.write_pause import why_writes_pause
from enricher.methods import EXTRACTOR_VERSION
from enricher.operations.push import jobs_covering, shared_targets
from enricher.queue.broker import Broker
from enricher.queue.messages import DocumentOutcome, Push, Status

from .enrichment import Enrichment

log = logging.getLogger("enricher.workers")
_BEHIND_A_FILTER = "only a search can apply its alias's filter, so it is left to the watcher"
_REMEMBER_REFUSAL_SECONDS = 60


def same_for_all(push: Push, job: str | None, status: Status, reason: str | None = None) -> list[DocumentOutcome]:
    return [DocumentOutcome(id=id_, job=job, status=status, reason=reason) for id_ in dict.fromkeys(push.ids)]


class Pushes:
    def __init__(self, store: Store, broker: Broker, task_timeout: int) -> None:
        self._store = store
        self._broker = broker
        self._task_timeout = task_timeout
        # By job and index identity.
        self._prepared: dict[tuple[str, str], Destination] = {}
        self._refused: dict[tuple[str, str], tuple[Hazard, float]] = {}

    def run(self, push: Push) -> list[DocumentOutcome]:
        """Raise `UnavailableError` if another try may get further."""
        jobs = [self._job(push.job)] if push.job else jobs_covering(self._store, push.index)
        return [outcome for job in jobs for outcome in self._run_job(job, push)]

    def _job(self, id_: str) -> Job:
        if job := self._store.job(id_):
            return job
        raise EnricherError(f"There is no job {id_}.")

    def _run_job(self, job: Job, push: Push) -> list[DocumentOutcome]:
        """An id that several of the job's indices have gets the worst of its outcomes."""
        if job.extractor_version != EXTRACTOR_VERSION:
            raise UnavailableError(f"The job {job.id} runs another release than this worker.")
        outcomes = same_for_all(push, job.id, "missing")
        for target in shared_targets(self._store.cluster, job, push.index):
            outcomes += self._run_in(target, job, push)
        outcomes.sort(key=lambda one: get_args(Status).index(one.status))
        return list({one.id: one for one in outcomes}.values())

    def _run_in(self, target: Target, job: Job, push: Push) -> list[DocumentOutcome]:
        if target.filter:
            return same_for_all(push, job.id, "waiting", _BEHIND_A_FILTER)
        if pause := why_writes_pause(self._store, job.id, target.name):
            raise UnavailableError(f"{target.name}: {pause}.")
        references = [(id_, push.routing) for id_ in dict.fromkeys(push.ids)]
        destination = self._destination(job, target)
        if isinstance(destination, Hazard):
            heads = read_heads(self._store.cluster, target.name, references)
            held = push.model_copy(update={"ids": [head["_id"] for head in heads]})
            return same_for_all(held, job.id, "failed", f"we refuse to write to {target.name}: {destination.reason}")
        start = time.monotonic()
        enrichment = Enrichment(self._store, self._broker, job, destination, self._task_timeout)
        try:
            receipt = enrichment.run(references)
        except VersionChangedError as error:
            self._refused[job.id, destination.identity] = Hazard(Cause.VERSIONS, str(error)), float("inf")
            raise
        self._broker.post_receipt(None, receipt, time.monotonic() - start)
        outcomes = list(enrichment.outcomes.values())
        are_all_seen = sum(receipt.counts.values()) >= len(references)
        if receipt.trouble or not are_all_seen or any(one.status == "waiting" for one in outcomes):
            self._prepared.clear()
            cause = (
                receipt.trouble or receipt.write_pause or "some documents changed or await a refresh, or time ran out"
            )
            raise UnavailableError(f"{target.name}: {cause}.")
        return outcomes

    def _destination(self, job: Job, target: Target) -> Destination | Hazard:
        """With no watcher running, a pushed document may be the first that we see of its index."""
        cluster = self._store.cluster
        key = (job.id, read_settings(cluster, target.name).identity)
        if key in self._refused and time.monotonic() < self._refused[key][1]:
            return self._refused[key][0]
        if key not in self._prepared:
            index = describe(cluster, target.name)
            verdict = Admission(self._store, job).judge(target, index)
            if isinstance(verdict, Hazard):
                log.error("Refusing to write to %s: %s.", target.name, verdict.reason)
                self._refused[key] = verdict, time.monotonic() + _REMEMBER_REFUSAL_SECONDS
                return verdict
            self._prepared[key] = prepare(cluster, target, index, job.output_field, verdict)
        return self._prepared[key]
