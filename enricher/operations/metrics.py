"""Prometheus metrics. The workers count in Redis and the watcher reports to the cluster, so one address covers all."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager

from prometheus_client import CollectorRegistry, Metric, start_http_server
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily
from prometheus_client.registry import Collector

from enricher.errors import ConfigurationError, EnricherError
from enricher.index.cluster import Cluster
from enricher.jobs.store import Store
from enricher.operations.status import JobStatus, job_status
from enricher.settings import Settings

_OF_A_JOB = {
    "documents": "Documents that the job covers",
    "enriched": "Documents enriched under the present settings",
    "skipped": "Documents skipped with a reason",
    "failed": "Documents parked as failures",
    "coverage": "Share of the documents that are enriched or skipped",
    "backlog": "Documents that wait",
    "lag_seconds": "Age of the oldest change that waits",
    "documents_per_second": "Documents written a second, over the last half minute",
    "seconds_to_finish": "The backlog over the rate",
    "watcher_alive": "Whether a watcher runs",
    "queued_batches": "Batches in the queue",
    "workers": "Live workers",
    "recent_without_topic": "Share of the documents written last that have no topic",
    "proposed_topics": "New subjects that wait for an editor",
    "alerts": "Things that need attention; `enricher status` names them",
}
_OF_THE_WORKERS = {
    "batches": "Batches that workers have finished",
    "troubled": "Batches that the cluster pushed back",
    "seconds": "Time that workers have spent on batches",
}
_OUTCOMES = ("enriched", "skipped", "current", "cleared", "superseded", "failed")


class StatusCollector(Collector):
    def __init__(self, store: Store, settings: Settings, indices: Collection[str] = ()) -> None:
        self._store = store
        self._settings = settings
        self._indices = indices

    def collect(self) -> Iterator[Metric]:
        try:
            statuses = [
                job_status(self._store, job, self._settings)
                for job in self._store.jobs()
                if not self._indices or job.index in self._indices
            ]
        except EnricherError:
            statuses = None
        yield GaugeMetricFamily("enricher_up", "Whether the cluster answered", statuses is not None)
        for name, meaning in _OF_A_JOB.items():
            gauge = GaugeMetricFamily(f"enricher_{name}", meaning, labels=["index", "field"])
            for status in statuses or ():
                if (value := getattr(status, name)) is not None:
                    gauge.add_metric(
                        [status.index, status.output_field], len(value) if isinstance(value, list) else value
                    )
            yield gauge
        yield from _worker_counters(statuses or [])


def _worker_counters(statuses: list[JobStatus]) -> Iterator[Metric]:
    # Jobs that share a Redis report the same totals.
    by_redis = {tuple(worker.name for worker in status.workers): status.worker_totals for status in statuses}

    def total(name: str) -> float:
        return sum(totals.get(name, 0) for totals in by_redis.values())

    for name, meaning in _OF_THE_WORKERS.items():
        yield CounterMetricFamily(f"enricher_worker_{name}", meaning, total(name))
    documents = CounterMetricFamily(
        "enricher_worker_documents", "Documents that workers have handled", labels=["outcome"]
    )
    for outcome in _OUTCOMES:
        documents.add_metric([outcome], total(outcome))
    yield documents


def metrics_registry(settings: Settings, indices: Collection[str] = ()) -> CollectorRegistry:
    registry = CollectorRegistry(auto_describe=False)
    registry.register(StatusCollector(Store(Cluster(settings)), settings, indices))
    return registry


@contextmanager
def serving_metrics(settings: Settings, indices: Collection[str]) -> Iterator[None]:
    host, port = settings.metrics_host, settings.metrics_port or 0
    try:
        server, _ = start_http_server(port, host, metrics_registry(settings, indices))
    except OSError as error:
        raise ConfigurationError(
            f"Cannot serve metrics on {host}:{port}: {error.strerror}. Choose another port."
        ) from None
    try:
        yield
    finally:
        server.shutdown()
        server.server_close()
