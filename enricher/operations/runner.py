"""Run a watcher in this process, with a worker and a private Redis beside it where wanted."""

import logging
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass

from pydantic import SecretStr

from enricher import models
from enricher.errors import ConfigurationError, EnricherError
from enricher.index.cluster import Cluster
from enricher.index.description import read_settings
from enricher.index.feed import refresh
from enricher.index.targets import resolve
from enricher.jobs.job import Job
from enricher.jobs.reports import Problem
from enricher.jobs.store import Store
from enricher.operations.job_choice import choose_job
from enricher.operations.metrics import serving_metrics
from enricher.operations.profile_keeper import ProfileKeeper
from enricher.operations.registration import plan_job, register
from enricher.operations.sources import named_topics
from enricher.operations.status import Coverage, measure_coverage
from enricher.queue.broker import Broker
from enricher.servers.processes import Child, touch_heartbeat
from enricher.settings import Settings
from enricher.watcher.watcher import Watcher

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Summary:
    written: int
    coverage: Coverage
    problems: list[Problem]

    @property
    def is_success(self) -> bool:
        return not self.coverage.failed and not any(problem.is_blocking for problem in self.problems)


class Runner:
    """Entering checks the job and starts what it needs; leaving stops it all."""

    def __init__(self, index: str, settings: Settings, with_worker: bool, once: bool, like: str | None = None) -> None:
        self.settings = settings
        self.store = Store(Cluster(settings))
        self._index = index
        self._with_worker = with_worker
        self._once = once
        self._like = like
        self._stack = ExitStack()
        self._keepers: list[Callable[[], None]] = []
        self._private_redis: str | None = None
        self._worker: Child | None = None
        self._worker_started = 0.0
        self._false_starts = 0
        self._is_idle = True

    def __enter__(self) -> "Runner":
        with self._stack as stack:
            if self.settings.redis_url or not self._with_worker:
                Broker(self.settings).ping()
            like = choose_job(self.store, self._like, self.settings.given("output_field")) if self._like else None
            self.job: Job = plan_job(self.store, self._index, self.settings, like)
            if self._with_worker:
                _check_extraction(self.job)
            if self.settings.redis_url is None:
                self._start_redis()
            self._broker = Broker(self.settings)
            if self.settings.metrics_port:
                stack.enter_context(serving_metrics(self.settings, self.job.index))
            if self._with_worker:
                stack.callback(self._stop_worker)
                self._keepers.append(self._keep_worker)
                # First, since the worker reads our state as it starts, and an index that is being made answers 503.
                self.store.create()
                # It loads its models while we learn the profile.
                self._keep_worker()
            self._show_recent_writes()
            self.job = register(self.store, self.job, self.settings, like)
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def watch(self, once: bool) -> Summary | None:
        """Return a summary if it caught up, and None if a signal stopped it."""
        watcher = Watcher(self.store, self._broker, self.job, once, self._private_redis)
        keeper = ProfileKeeper(self.settings, named_topics(self.settings))

        def each_turn() -> None:
            self._keep_children()
            if not once and not self._like:
                keeper.keep(watcher.job)

        with _stop_on_signal() as stop:
            self._is_idle = False
            if not watcher.run(stop, each_turn):
                return None
        self._is_idle = True
        counts = watcher.dispatcher.counts
        return Summary(
            counts["enriched"] + counts["skipped"], measure_coverage(self.store, watcher.job), watcher.problems()
        )

    def _show_recent_writes(self) -> None:
        """A new job learns its profile from what is searchable, and it often starts right after a bulk load."""
        if self.store.job(self.job.id) is not None:
            return
        cluster = self.store.cluster
        for target in resolve(cluster, self._index):
            with suppress(EnricherError):
                if not target.is_closed and (self._once or read_settings(cluster, target.name).refresh_seconds):
                    refresh(cluster, target.name)

    def _start_redis(self) -> None:
        from enricher.servers.redis import LocalRedis

        redis = self._stack.enter_context(LocalRedis())
        self._keepers.append(redis.keep_running)
        self._private_redis = str(redis.socket)
        self.settings = self.settings.model_copy(update={"redis_url": SecretStr(redis.url)})

    def _keep_children(self) -> None:
        for keep in self._keepers:
            keep()
        touch_heartbeat(self.settings.heartbeat_file)

    def _stop_worker(self) -> None:
        if self._worker:
            # With no work under way and a Redis of our own, there is nothing to drain or to hand back.
            self._worker.stop(0 if self._is_idle and self._private_redis else self.settings.task_timeout + 5)

    def _keep_worker(self) -> None:
        if self._worker and self._worker.is_running:
            return
        if self._worker:
            self._worker.stop()
            code = self._worker.process.returncode
            self._false_starts = self._false_starts + 1 if time.monotonic() - self._worker_started < 30 else 0
            # Three short lives in a row mean that it cannot start, unless a signal ended this one.
            if code > 0 and self._false_starts >= 3:
                raise EnricherError("The worker could not start; its error is above.")
            log.warning("The worker ended (%s); starting another", signal.strsignal(-code) if code < 0 else code)
        self._worker_started = time.monotonic()
        worker_settings = self.settings.model_copy(
            update={"language": self.job.extraction.language, "heartbeat_file": None}
        )
        environment = os.environ | worker_settings.as_environment() | {"OPENBLAS_NUM_THREADS": "1"}
        # -P keeps a folder of the user's that is also named "enricher" off the path.
        command = [sys.executable, "-P", "-m", "enricher", "worker"]
        self._worker = Child(command, env=environment)


def _check_extraction(job: Job) -> None:
    """Fetch the models, and find a bad language, pipeline or vector file before anything is written."""
    extraction = job.extraction
    if extraction.names and not extraction.spacy_model:
        models.install_built_in(extraction.language)
        models.install_recognisers(extraction.language)
    if extraction.spacy_model or extraction.vectors:
        from enricher.extraction.extractor import Extractor

        Extractor.from_settings(extraction).lexicon(extraction.language or "en")
    elif extraction.language and not models.is_usable(extraction.language):
        raise ConfigurationError(f"There is {models.describe_missing(extraction.language)}.")


@contextmanager
def _stop_on_signal() -> Iterator[threading.Event]:
    """The first SIGINT or SIGTERM asks for a clean stop; a second one has its usual effect."""
    stop = threading.Event()
    usual = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}

    def restore() -> None:
        for number, handler in usual.items():
            signal.signal(number, handler)

    def on_signal(*_: object) -> None:
        restore()
        stop.set()

    for number in usual:
        signal.signal(number, on_signal)
    try:
        yield stop
    finally:
        restore()
