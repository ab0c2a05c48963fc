"""Let a writer push its documents to the workers, instead of waiting for the watcher to see them."""

import os
import time
from collections.abc import Iterable
from functools import lru_cache

from enricher.errors import ConfigurationError, InputError, UnavailableError
from enricher.index.cluster import Cluster
from enricher.index.targets import Target, require_targets, resolve
from enricher.jobs.job import Job
from enricher.jobs.reports import read_report, with_redis_of
from enricher.jobs.store import Store
from enricher.queue.broker import Broker
from enricher.queue.messages import PUSH_TASK
from enricher.settings import Settings, load_settings

_IDS_PER_TASK = 100
_LONGEST_ID = 512
_LONGEST_QUEUE = 10_000
_REMEMBER_SECONDS = 5


def enqueue(index: str, ids: Iterable[str | int], routing: str | None = None, settings: Settings | None = None) -> int:
    """Queue documents that were just written, and return how many. A job must already cover `index`."""
    names = [str(id_) for id_ in ([ids] if isinstance(ids, str | int) else ids)]
    if not all(0 < len(name.encode(errors="replace")) <= _LONGEST_ID for name in names):
        raise InputError(f"A document id must be 1 to {_LONGEST_ID} bytes long.")
    brokers = _brokers_for(index, settings or load_settings(), os.getpid(), int(time.monotonic() / _REMEMBER_SECONDS))
    for job, broker in brokers:
        if broker.queue_length() >= _LONGEST_QUEUE:
            raise UnavailableError(f"The queue holds {_LONGEST_QUEUE:,} batches. Start more workers, or try later.")
        for start in range(0, len(names), _IDS_PER_TASK):
            push = {"job": job.id, "index": index, "ids": names[start : start + _IDS_PER_TASK], "routing": routing}
            broker.send(PUSH_TASK, push, "fresh")
    return len(names)


def shared_targets(cluster: Cluster, job: Job, index: str) -> list[Target]:
    """The open indices that both the job and this name cover."""
    named = {target.name for target in resolve(cluster, index)}
    return [target for target in resolve(cluster, job.index) if target.name in named and not target.is_closed]


@lru_cache(maxsize=64)
def _brokers_for(index: str, settings: Settings, process: int, period: int) -> list[tuple[Job, Broker]]:
    """The last two arguments only key the cache: connections must not cross a fork, and jobs change."""
    store = _store(settings, process)
    require_targets(store.cluster, index)
    covering = [job for job in store.jobs() if shared_targets(store.cluster, job, index)]
    if not covering:
        raise ConfigurationError(f"No job covers {index!r}. Start one with `enricher run {index} --fields ...`.")

    def last_started(job: Job) -> tuple[bool, float]:
        report = read_report(store, job.id)
        return (report.is_alive, report.started) if report else (False, 0)

    # Of two jobs that write one field, the one that ran last is the one in force.
    in_force = {job.output_field: job for job in sorted(covering, key=last_started)}
    return [(job, _broker(with_redis_of(store, job, settings), process)) for job in in_force.values()]


@lru_cache(maxsize=8)
def _store(settings: Settings, process: int) -> Store:
    return Store(Cluster(settings))


@lru_cache(maxsize=8)
def _broker(settings: Settings, process: int) -> Broker:
    if settings.redis_url is None:
        raise UnavailableError("No `enricher run` is up on this machine. Start it, or set ENRICHER_REDIS_URL.")
    return Broker(settings)
