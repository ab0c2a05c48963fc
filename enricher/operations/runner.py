"""Run a watcher for each job in this process, with a worker and a private Redis beside them where wanted."""

import logging
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import partial

from pydantic import SecretStr

from enricher import models
from enricher.errors import EnricherError
from enricher.index.cluster import Cluster, patiently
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
from enricher.operations.upkeep import check_profile, needs_checks
from enricher.queue.broker import Broker
from enricher.servers.processes import Child, touch_heartbeat
from enricher.servers.python_process import in_own_process
from enricher.settings import ExtractionSettings, NamedJob, Settings
from enricher.watcher.watcher import Watcher

log = logging.getLogger(__name__)
_SIGN_OFF_SECONDS = 3


@dataclass(frozen=True)
class Summary:
    index: str
    written: int
    coverage: Coverage
    problems: list[Problem]

    @property
    def is_success(self) -> bool:
        return not self.coverage.failed and not any(problem.is_blocking for problem in self.problems)


class Runner:
    """Entering checks every job and starts what they need; leaving stops it all. They share Redis and the worker."""

    def __init__(self, wanted: Sequence[NamedJob], with_worker: bool, once: bool, like: str | None = None) -> None:
        self._wanted = wanted
        # The jobs differ in nothing that a connection or a process needs.
        self.settings = wanted[0].settings
        self.store = Store(Cluster(self.settings))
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
            field = self.settings.given("output_field")
            like = patiently(partial(choose_job, self.store, self._like, field)) if self._like else None
            self.jobs = [patiently(partial(plan_job, self.store, *one, like)) for one in self._wanted]
            if self._with_worker:
                for job in self.jobs:
                    _check_extraction(job)
            if self.settings.redis_url is None:
                self._start_redis()
            if self.settings.metrics_port:
                stack.enter_context(serving_metrics(self.settings, [job.index for job in self.jobs]))
            if self._with_worker:
                stack.callback(self._stop_worker)
                self._keepers.append(self._keep_worker)
                # It loads its models while we learn the profile.
                self._keep_worker()
            planned = zip(self.jobs, self._wanted, strict=True)
            self.jobs = [patiently(partial(self._register, job, one.settings, like)) for job, one in planned]
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def watch(self, once: bool) -> list[Summary]:
        """Summarise the jobs that caught up, which a signal cuts short. One that ends does not stop the others."""
        summaries: dict[int, Summary] = {}
        errors: list[Exception] = []

        def follow(place: int) -> None:
            try:
                if summary := self._watch_one(self.jobs[place], self._wanted[place].settings, once, stop):
                    summaries[place] = summary
            except Exception as error:
                errors.append(error)
                if not isinstance(error, EnricherError):
                    stop.set()
                elif len(self.jobs) > 1:
                    log.error("The job for %s has ended. %s", self.jobs[place].index, error)

        threads = [threading.Thread(target=follow, args=[place], daemon=True) for place in range(len(self.jobs))]
        with _stop_on_signal() as stop:
            self._is_idle = False
            for thread in threads:
                thread.start()
            self._keep_children(threads, stop)
        if errors:
            raise next((error for error in errors if not isinstance(error, EnricherError)), errors[0])
        self._is_idle = len(summaries) == len(self.jobs)
        return [summaries[place] for place in sorted(summaries)]

    def _watch_one(self, job: Job, settings: Settings, once: bool, stop: threading.Event) -> Summary | None:
        store = Store(Cluster(self.settings))
        watcher = Watcher(store, Broker(self.settings), job, once, self._private_redis)
        keeper = ProfileKeeper(settings, named_topics(settings))

        def each_turn() -> None:
            touch_heartbeat(self.settings.heartbeat_file)
            if not once and not self._like:
                keeper.keep(watcher.job)

        if not watcher.run(stop, each_turn):
            return None
        written = watcher.dispatcher.counts["enriched"] + watcher.dispatcher.counts["skipped"]
        return Summary(job.index, written, measure_coverage(store, watcher.job), watcher.problems())

    def _register(self, job: Job, settings: Settings, like: Job | None) -> Job:
        is_new = self.store.job(job.id) is None
        if is_new or self._once:
            self._show_recent_writes(job)
        job = register(self.store, job, settings, like)
        # Before the documents, so that none gets a topic that is about to go, or misses one that is about to come.
        if self._once and not is_new and not like and needs_checks(job):
            try:
                return in_own_process(check_profile, self.store, job)
            except EnricherError as error:
                log.warning("Cannot check the profile of %s now. %s", job.index, error)
        return job

    def _show_recent_writes(self, job: Job) -> None:
        """A profile is learnt from what is searchable, and a job often starts right after a bulk load."""
        cluster = self.store.cluster
        for target in resolve(cluster, job.index):
            with suppress(EnricherError):
                if not target.is_closed and (self._once or read_settings(cluster, target.name).refresh_seconds):
                    refresh(cluster, target.name)

    def _start_redis(self) -> None:
        from enricher.servers.redis import LocalRedis

        redis = self._stack.enter_context(LocalRedis())
        self._keepers.append(redis.keep_running)
        self._private_redis = str(redis.socket)
        self.settings = self.settings.model_copy(update={"redis_url": SecretStr(redis.url)})

    def _keep_children(self, watchers: list[threading.Thread], stop: threading.Event) -> None:
        """Until the watchers have ended."""
        try:
            while running := [thread for thread in watchers if thread.is_alive()]:
                if not stop.is_set():
                    for keep in self._keepers:
                        keep()
                running[0].join(0.2)
        finally:
            # However we leave, they send no more work, and get a moment to sign off.
            stop.set()
            for thread in watchers:
                thread.join(_SIGN_OFF_SECONDS)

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
        languages = {job.extraction.language for job in self.jobs}
        language = languages.pop() if len(languages) == 1 else None
        worker_settings = self.settings.model_copy(update={"language": language, "heartbeat_file": None})
        environment = os.environ | worker_settings.as_environment() | {"OPENBLAS_NUM_THREADS": "1"}
        # -P keeps a folder of the user's that is also named "enricher" off the path.
        command = [sys.executable, "-P", "-m", "enricher", "worker"]
        self._worker = Child(command, env=environment)


def _check_extraction(job: Job) -> None:
    """Fetch the models, and find a bad language, pipeline or vector file before anything is written."""
    extraction = job.extraction
    if extraction.names and not extraction.spacy_model:
        from enricher.jobs.extractors import install_languages

        install_languages(extraction.language)
        models.install_recognisers(extraction.language)
    if extraction.spacy_model or extraction.vectors:
        in_own_process(_load_models, extraction)
    elif extraction.language:
        models.require_language(extraction.language)


def _load_models(extraction: ExtractionSettings) -> None:
    from enricher.extraction.extractor import Extractor

    Extractor.from_settings(extraction).lexicon(extraction.language or "en")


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
