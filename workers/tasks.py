"""The two tasks: a batch from the watcher, and ids pushed by a writer."""

import logging
import time
from functools import cache
from typing import Any

from celery import Celery, Task, shared_task

from enricher.errors import EnricherError, UnavailableError
from enricher.index.cluster import Cluster
from enricher.index.description import describe, read_settings
from enricher.index.hazards import Hazard
from enricher.index.preflight import prepare
from enricher.index.targets import Target
from enricher.index.writeback import Destination, VersionChangedError
from enricher.jobs.admission import Admission
from enricher.jobs.job import Job
from enricher.jobs.store import Store
from enricher.jobs.write_pause import why_writes_pause
from enricher.methods import EXTRACTOR_VERSION
from enricher.operations.push import shared_targets
from enricher.queue.broker import Broker
from enricher.queue.messages import ENRICH_TASK, PUSH_TASK, Batch, Receipt
from enricher.settings import Settings

from .enrichment import Enrichment

log = logging.getLogger("enricher.workers")
_PUSH_RETRIES = 20


@shared_task(name=ENRICH_TASK, bind=True)
def enrich(task: Task, batch: dict[str, Any]) -> None:
    _tasks_of(task.app).enrich(Batch(**batch))


@shared_task(name=PUSH_TASK, bind=True, max_retries=_PUSH_RETRIES)
def push(task: Task, request: dict[str, Any]) -> None:
    try:
        _tasks_of(task.app).push(request["job"], request["index"], request["ids"], request["routing"])
    except UnavailableError as error:
        log.warning("%s Trying the pushed documents again.", error)
        raise task.retry(countdown=min(2**task.request.retries, 30), declare=[]) from None
    except EnricherError as error:
        log.error("Pushed documents were dropped. %s", error)


class Tasks:
    def __init__(self, settings: Settings, worker: str) -> None:
        self._settings = settings
        self._store = Store(Cluster(settings))
        self._broker = Broker(settings)
        self._worker = worker
        self._prepared: dict[tuple[str, str], Destination | None] = {}

    def enrich(self, batch: Batch) -> None:
        """It never retries: whatever is left undone, the watcher finds and queues again."""
        start = time.monotonic()
        try:
            self._broker.mark_running(batch.id, self._worker, self._settings.task_timeout)
            job = self._job(batch.job)
            receipt = Receipt()
            if job and job.settings_hash == batch.settings_hash:
                receipt = self._enrichment(job, batch.destination).run(batch.stale, batch.departed, batch.seen_to)
        except VersionChangedError as error:
            receipt = Receipt(refusal=str(error))
        except EnricherError as error:
            receipt = Receipt(trouble=str(error))
        receipt.batch = batch.id
        try:
            self._broker.post_receipt(batch.watcher, receipt, time.monotonic() - start)
        except EnricherError as error:
            log.warning("%s", error)

    def push(self, job_id: str, index: str, ids: list[str], routing: str | None) -> None:
        job = self._job(job_id)
        if job is None:
            return
        # Only a search can apply an alias's filter, so such documents are left to the watcher.
        for target in shared_targets(self._store.cluster, job, index):
            if pause := why_writes_pause(self._store, job.id, target.name):
                raise UnavailableError(f"{target.name}: {pause}.")
            destination = None if target.filter else self._destination(job, target)
            if destination is None:
                continue
            start, enrichment = time.monotonic(), self._enrichment(job, destination)
            try:
                receipt = enrichment.run([(id_, routing) for id_ in ids])
            except VersionChangedError:
                self._prepared[job.id, destination.identity] = None
                raise
            self._broker.post_receipt(None, receipt, time.monotonic() - start)
            if receipt.trouble or sum(receipt.counts.values()) < len(ids):
                self._prepared.clear()
                raise UnavailableError(f"{target.name}: {receipt.trouble or receipt.write_pause or 'time ran out'}.")

    def _job(self, id_: str) -> Job | None:
        stored = self._store.get("job", id_)
        return Job(**stored) if stored and stored["extractor_version"] == EXTRACTOR_VERSION else None

    def _enrichment(self, job: Job, destination: Destination) -> Enrichment:
        return Enrichment(self._store, self._broker, job, destination, self._settings.task_timeout)

    def _destination(self, job: Job, target: Target) -> Destination | None:
        """With no watcher running, a pushed document may be the first that we see of its index."""
        cluster = self._store.cluster
        key = (job.id, read_settings(cluster, target.name).identity)
        if key not in self._prepared:
            index = describe(cluster, target.name)
            verdict = Admission(self._store, job).judge(target, index)
            if isinstance(verdict, Hazard):
                log.error("Refusing to write to %s: %s.", target.name, verdict.reason)
                self._prepared[key] = None
            else:
                self._prepared[key] = prepare(cluster, target, index, job.output_field, verdict)
        return self._prepared[key]


@cache
def _tasks_of(app: Celery) -> Tasks:
    """Made at a process's first task, since a connection must not cross a fork."""
    return Tasks(app.conf.enricher_settings, app.conf.enricher_worker)
