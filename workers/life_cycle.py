"""Start a worker: load the models once, start the pool, and keep telling Redis that we are alive."""

import gc
import logging
import multiprocessing
import os
import socket
import sys
import warnings
from contextlib import suppress
from typing import Any
from uuid import uuid4

import billiard
from celery import bootsteps, current_app, signals
from celery.exceptions import SecurityWarning
from threadpoolctl import threadpool_limits

from enricher import models
from enricher.errors import EnricherError
from enricher.extraction.extractor import Extractor
from enricher.index.cluster import Cluster, patiently
from enricher.jobs.extractors import ModelInstaller, extractor_for, install_languages
from enricher.jobs.store import Store
from enricher.logs import configure_logging
from enricher.machine import usable_cores
from enricher.methods import EXTRACTOR_VERSION
from enricher.queue.broker import HEARTBEAT_SECONDS, LANES, Broker, queue_name
from enricher.queue.messages import WorkerInfo
from enricher.servers.processes import touch_heartbeat
from enricher.settings import Settings

from .slots import free_slots_without_redis

log = logging.getLogger("enricher.workers")
# A spawned process loads the models before it reports for work.
_SPAWN_SECONDS = 180


def serve(settings: Settings) -> int:
    """Run until SIGTERM or SIGINT, which let the batches in hand finish. Return the exit code."""
    broker = Broker(settings)
    broker.ping()
    install_languages(settings.language)
    patiently(lambda: _load_models(settings))
    info = WorkerInfo(
        name=f"{socket.gethostname()}-{os.getpid()}-{uuid4().hex[:4]}",
        processes=settings.workers or usable_cores(),
        extractor_version=EXTRACTOR_VERSION,
        languages=[],
        task_timeout=settings.task_timeout,
    )
    app = broker.celery
    app.conf.update(
        # Where Celery spawns its processes, as on macOS, they get nothing of ours but this configuration.
        imports=[__name__, f"{__package__}.tasks"],
        enricher_settings=settings,
        enricher_worker=info.name,
        enricher_recursion_limit=sys.getrecursionlimit(),
        worker_proc_alive_timeout=_SPAWN_SECONDS,
        task_acks_late=True,
        task_reject_on_worker_lost=True,
        # How long to wait for a dead process's last result. We keep no results.
        worker_lost_wait=1,
        task_time_limit=settings.task_timeout,
        # A process takes no batch before it is free, so a fresh one never waits behind a reserved backfill.
        worker_prefetch_multiplier=1,
        worker_enable_remote_control=False,
        worker_cancel_long_running_tasks_on_connection_loss=False,
        broker_connection_retry_on_startup=True,
        broker_connection_max_retries=None,
        broker_channel_error_retry=True,
    )
    app.steps["worker"].add(_heartbeat(broker, info, settings))
    free_slots_without_redis()
    _keep_celery_to_our_logs()
    threadpool_limits(1)
    # The collector would otherwise write to the parent's objects in each child, and so unshare their pages.
    gc.freeze()
    log.info("Worker %s is ready, with %d processes", info.name, info.processes)
    worker = app.Worker(
        hostname=f"enricher@{info.name}",
        concurrency=info.processes,
        queues=[queue_name(lane) for lane in LANES],
        quiet=True,
        redirect_stdouts=False,
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
    )
    worker.start()
    with suppress(EnricherError):
        broker.withdraw(info.name)
    return worker.exitcode or 0


@signals.worker_process_init.connect
def _set_up_a_spawned_process(**_: object) -> None:
    if billiard.get_start_method() == "fork":
        return
    settings = current_app.conf.enricher_settings
    sys.setrecursionlimit(current_app.conf.enricher_recursion_limit)
    configure_logging(settings.log_format)
    _keep_celery_to_our_logs()
    # Its tasks report what is wrong.
    with suppress(EnricherError):
        _load_models(settings)
    threadpool_limits(1)


@signals.setup_logging.connect
def _leave_logging_to_us(**_: object) -> None:
    """Any receiver keeps Celery from setting up logging its own way."""


def _keep_celery_to_our_logs() -> None:
    for logger in (billiard.get_logger(), multiprocessing.get_logger()):
        logger.propagate = True
    # It warns of running as root because of pickles, and we accept only JSON.
    warnings.filterwarnings("ignore", category=SecurityWarning)
    # A worker has no results, and Celery's word on shutting down would break a stream of JSON logs.
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _load_models(settings: Settings) -> None:
    """Load before the fork, so that the processes share the memory and a replacement starts at once."""
    store = Store(Cluster(settings))
    jobs = [job for job in store.jobs() if job.extractor_version == EXTRACTOR_VERSION]
    # One extraction loads all that is loaded lazily.
    warm_up = settings.extraction.model_copy(update={"method": "yrank"})
    Extractor.from_settings(warm_up, download=False).extract("The heat pump is quiet.")
    for job in jobs:
        try:
            # Any other language is loaded by the process that first meets it.
            extractor = extractor_for(store, job)
            for code in extractor.profile.languages if extractor.profile else ():
                extractor.lexicon(code)
        except EnricherError as error:
            # A check may have replaced the profile since we listed the jobs.
            if store.job(job.id) == job:
                log.warning("The job for %s cannot run here. %s", job.index, error)
    store.cluster.close()


def _heartbeat(broker: Broker, info: WorkerInfo, settings: Settings) -> type:
    installer = ModelInstaller()

    def announce() -> None:
        installer.poll()
        with suppress(EnricherError):  # Celery reports a lost connection itself.
            broker.announce(info.model_copy(update={"languages": models.installed_languages()}))
            touch_heartbeat(settings.heartbeat_file)

    class Heartbeat(bootsteps.StartStopStep):
        requires = ("celery.worker.components:Timer",)

        def start(self, parent: Any) -> None:
            announce()
            parent.timer.call_repeatedly(HEARTBEAT_SECONDS, announce)

    return Heartbeat
