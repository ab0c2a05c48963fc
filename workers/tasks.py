"""The two tasks: a batch from the watcher, and ids pushed by a writer."""

import logging
import time
from functools import cache
from typing import Any

from celery import Celery, Task, shared_task
from pydantic import ValidationError

from enricher.errors import EnricherError, UnavailableError
from enricher.index.cluster import Cluster
from enricher.index.writeback import VersionChangedError
from enricher.jobs.job import Job
from enricher.jobs.store import Store
from enricher.methods import EXTRACTOR_VERSION
from enricher.queue.broker import Broker
from enricher.queue.messages import ENRICH_TASK, PUSH_TASK, Batch, Push, Receipt
from enricher.settings import Settings

from .enrichment import Enrichment
from .pushes import Pushes, same_for_all

log = logging.getLogger("enricher.workers")
_PUSH_RETRIES = 20


@shared_task(name=ENRICH_TASK, bind=True)
def enrich(task: Task, batch: dict[str, Any]) -> None:
    _tasks_of(task.app).enrich(Batch(**batch))


@shared_task(name=PUSH_TASK, bind=True, max_retries=_PUSH_RETRIES)
def push(task: Task, request: dict[str, Any]) -> None:
    tasks = _tasks_of(task.app)
    try:
        wanted = Push.model_validate(request)
    except ValidationError as error:
        log.error("A push was dropped, since its argument is not as docs/python.md describes it. %s", error)
        return
    try:
        outcomes = tasks.pushes.run(wanted)
    except UnavailableError as error:
        if task.request.retries < _PUSH_RETRIES:
            log.warning("%s Trying the pushed documents again.", error)
            raise task.retry(countdown=min(2**task.request.retries, 30), declare=[]) from None
        outcomes = same_for_all(wanted, wanted.job, "waiting", str(error))
    except EnricherError as error:
        log.error("Pushed documents were dropped. %s", error)
        outcomes = same_for_all(wanted, wanted.job, "failed", str(error))
    if wanted.reply:
        tasks.broker.post_outcomes(task.request.id, outcomes)


class Tasks:
    def __init__(self, settings: Settings, worker: str) -> None:
        self._settings = settings
        self._store = Store(Cluster(settings))
        self.broker = Broker(settings)
        self._worker = worker
        self.pushes = Pushes(self._store, self.broker, settings.task_timeout)

    def enrich(self, batch: Batch) -> None:
        """It never retries: whatever is left undone, the watcher finds and queues again."""
        start = time.monotonic()
        try:
            self.broker.mark_running(batch.id, self._worker, self._settings.task_timeout)
            job = self._job(batch.job)
            receipt = Receipt()
            if job and (job.settings_hash, job.edition) == (batch.settings_hash, batch.edition):
                enrichment = Enrichment(self._store, self.broker, job, batch.destination, self._settings.task_timeout)
                receipt = enrichment.run(batch.stale, batch.departed, batch.seen_to)
        except VersionChangedError as error:
            receipt = Receipt(refusal=str(error))
        except EnricherError as error:
            receipt = Receipt(trouble=str(error))
        receipt.batch = batch.id
        try:
            self.broker.post_receipt(batch.watcher, receipt, time.monotonic() - start)
        except EnricherError as error:
            log.warning("%s", error)

    def _job(self, id_: str) -> Job | None:
        stored = self._store.get("job", id_)
        return Job(**stored) if stored and stored["extractor_version"] == EXTRACTOR_VERSION else None


@cache
def _tasks_of(app: Celery) -> Tasks:
    """Made at a process's first task, since a connection must not cross a fork."""
    return Tasks(app.conf.enricher_settings, app.conf.enricher_worker)
