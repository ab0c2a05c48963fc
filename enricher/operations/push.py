"""Let a writer push its documents to the workers, instead of waiting for the watcher to see them."""

import os
import time
from collections.abc import Iterable
from functools import lru_cache
from itertools import product
from uuid import uuid4

from enricher.errors import ConfigurationError, InputError, UnavailableError
from enricher.index.bulk import in_groups
from enricher.index.cluster import Cluster
from enricher.index.documents import read_heads
from enricher.index.targets import Target, require_targets, resolve
from enricher.jobs.job import Job
from enricher.jobs.reports import read_report, with_redis_of
from enricher.jobs.store import Store
from enricher.queue.broker import Broker
from enricher.queue.messages import PUSH_TASK, DocumentOutcome, Push
from enricher.settings import Settings, load_settings

_IDS_PER_TASK = 100
_LONGEST_ID = 512
_LONGEST_QUEUE = 10_000
_REMEMBER_SECONDS = 5
Ids = Iterable[str | int]


class Pushed:
    """Documents that have just been handed to the workers."""

    def __init__(
        self, index: str, ids: Ids, routing: str | None, settings: Settings | None, wants_outcomes: bool = False
    ) -> None:
        self._ids = [str(id_) for id_ in ([ids] if isinstance(ids, str | int) else ids)]
        if not all(0 < len(id_.encode(errors="replace")) <= _LONGEST_ID for id_ in self._ids):
            raise InputError(f"A document id must be 1 to {_LONGEST_ID} bytes long.")
        settings, period = settings or load_settings(), int(time.monotonic() / _REMEMBER_SECONDS)
        cluster = _store(settings, os.getpid()).cluster
        self._tasks: list[tuple[str, Broker]] = []
        # By job, the ids that have a document.
        self._found: dict[str, set[str]] = {}
        for job, broker in _brokers_for(index, settings, os.getpid(), period):
            if broker.queue_length() >= _LONGEST_QUEUE:
                raise UnavailableError(f"The queue holds {_LONGEST_QUEUE:,} batches. Start more workers, or try later.")
            targets, self._found[job.id] = shared_targets(cluster, job, index), set()
            for some in in_groups(dict.fromkeys(self._ids), lambda _: 1, _IDS_PER_TASK):
                if found := _existing(cluster, targets, some, routing):
                    push = Push(index=index, ids=found, routing=routing, job=job.id, reply=wants_outcomes)
                    task_id = uuid4().hex
                    broker.send(PUSH_TASK, push.model_dump(), "push", task_id)
                    self._tasks.append((task_id, broker))
                    self._found[job.id].update(found)

    @property
    def count(self) -> int:
        return len(set().union(*self._found.values()))

    def outcomes(self, timeout: float) -> list[DocumentOutcome]:
        """For each job, in the order of the ids."""
        deadline = time.monotonic() + timeout
        posted: dict[tuple[str | None, str], DocumentOutcome] = {}
        for task_id, broker in self._tasks:
            for outcome in broker.take_outcomes(task_id, deadline - time.monotonic()) or ():
                posted[outcome.job, outcome.id] = outcome
        outcomes = []
        for job, id_ in product(self._found, self._ids):
            if (job, id_) in posted:
                outcomes.append(posted[job, id_])
            elif id_ in self._found[job]:
                reason = f"no worker has finished it within {timeout:g} s"
                outcomes.append(DocumentOutcome(id=id_, job=job, status="waiting", reason=reason))
            else:
                outcomes.append(DocumentOutcome(id=id_, job=job, status="missing", reason=None))
        return outcomes


def enqueue(index: str, ids: Ids, routing: str | None = None, settings: Settings | None = None) -> int:
    """Queue documents that were just written, and return how many of them exist. A job must already cover `index`."""
    return Pushed(index, ids, routing, settings).count


def enqueue_and_wait(
    index: str, ids: Ids, routing: str | None = None, settings: Settings | None = None, timeout: float = 30
) -> list[DocumentOutcome]:
    """As `enqueue`, but return what became of each document, after at most `timeout` seconds."""
    return Pushed(index, ids, routing, settings, wants_outcomes=True).outcomes(timeout)


def jobs_covering(store: Store, index: str) -> list[Job]:
    """Of two jobs that write one field, the one that ran last is the one in force."""
    require_targets(store.cluster, index)
    covering = [job for job in store.jobs() if shared_targets(store.cluster, job, index)]
    if not covering:
        raise ConfigurationError(f"No job covers {index!r}. Start one with `enricher run {index} --fields ...`.")

    def precedence(job: Job) -> tuple[bool, bool, float]:
        report = read_report(store, job.id)
        return bool(report and report.is_alive), job.index == index, report.started if report else 0

    return list({job.output_field: job for job in sorted(covering, key=precedence)}.values())


def shared_targets(cluster: Cluster, job: Job, index: str) -> list[Target]:
    """The open indices that both the job and this name cover."""
    named = {target.name for target in resolve(cluster, index)}
    return [target for target in resolve(cluster, job.index) if target.name in named and not target.is_closed]


def _existing(cluster: Cluster, targets: list[Target], ids: list[str], routing: str | None) -> list[str]:
    """Behind a filtered alias they all count, since a read by id would tell of documents outside the filter."""
    if any(target.filter for target in targets):
        return ids
    references = [(id_, routing) for id_ in ids]
    found = {head["_id"] for target in targets for head in read_heads(cluster, target.name, references)}
    return [id_ for id_ in ids if id_ in found]


@lru_cache(maxsize=64)
def _brokers_for(index: str, settings: Settings, process: int, period: int) -> list[tuple[Job, Broker]]:
    """The last two arguments only key the cache: connections must not cross a fork, and jobs change."""
    store = _store(settings, process)
    return [(job, _broker(with_redis_of(store, job, settings), process)) for job in jobs_covering(store, index)]


@lru_cache(maxsize=8)
def _store(settings: Settings, process: int) -> Store:
    return Store(Cluster(settings))


@lru_cache(maxsize=8)
def _broker(settings: Settings, process: int) -> Broker:
    if settings.redis_url is None:
        raise UnavailableError("No `enricher run` is up on this machine. Start it, or set ENRICHER_REDIS_URL.")
    return Broker(settings)
