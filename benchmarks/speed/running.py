"""`enricher run` as a service: how soon a document gets its facets, and what idling costs."""

import random
import statistics
import time
from collections.abc import Iterator
from contextlib import contextmanager
from uuid import uuid4

import psutil

from benchmarks.cluster_setup import count_enriched, fill, start_run
from benchmarks.speed.backfill import abstracts_in
from benchmarks.speed.bench import Bench
from benchmarks.speed.meters import cpu_seconds, family
from benchmarks.speed.table import Measured
from enricher import enqueue_and_wait
from enricher.index.cluster import Cluster
from enricher.jobs.job import job_id
from enricher.jobs.store import Store
from enricher.settings import Settings, validated

_INDEX = "running"
_DOCUMENT = {"title": "Heat pumps", "text": "The town fits a heat pump in each home."}
_IDLE_SECONDS = 20
_PATIENCE = 600


def running_job(bench: Bench) -> Iterator[Measured]:
    cluster, size, chance = bench.cluster, bench.scaled(6000, 200), random.Random(0)
    profile = str(bench.profile("abstracts"))

    def wait_for_facet() -> tuple[float, float]:
        # So that the writes fall anywhere between two refreshes.
        time.sleep(chance.random())
        return _seconds_to_find(cluster)

    with abstracts_in(bench, _INDEX, size):
        with _running(cluster, _INDEX, profile, until=1):
            while_busy = [wait_for_facet()]
            while count_enriched(cluster, _INDEX) < size:
                while_busy.append(wait_for_facet())
            while_idle = [wait_for_facet() for _ in range(bench.scaled(7, 2))]
            pushes = [_milliseconds_to_push(cluster) for _ in range(bench.scaled(30))]
        for when, pairs in ((f"during a backfill of {size:,}", while_busy), ("afterwards", while_idle)):
            plain, ours = map(statistics.median, zip(*pairs, strict=True))
            yield Measured(f"From a write to its facet, {when}", ours, "s", "To its text", plain)
        write, push = map(statistics.median, zip(*pushes, strict=True))
        yield Measured("`enqueue_and_wait` for one document", push, "ms", "Writing it", write)


def idle(bench: Bench) -> Iterator[Measured]:
    cluster, indices = bench.cluster, bench.scaled(200, 2)
    java = [one for one in family() if one.name() == "java"]
    figures = {}
    try:
        for number in range(indices):
            fill(cluster, f"idle-{number}", iter([_DOCUMENT]), 1, shards=1)
        for pattern, watched in (("idle-*", indices), ("idle-0", 1)):
            with _running(cluster, pattern, "none", until=watched) as pid:
                time.sleep(_IDLE_SECONDS)
                figures[watched] = _percent_of_a_core([*family(pid), *java])
            Store(cluster).delete_job(job_id(pattern, "keyphrases"))
        alone = _percent_of_a_core(java)
    finally:
        for number in range(indices):
            cluster.request("DELETE", f"/idle-{number}", ignore_unavailable="true")
    for watched, figure in figures.items():
        name = f"On {watched} of {indices} indices, with OpenSearch"
        yield Measured(name, figure, "% of a core", "OpenSearch alone", alone)


@contextmanager
def _running(cluster: Cluster, index: str, profile: str, until: int) -> Iterator[int]:
    """The watcher's process id, once it has enriched so many documents."""
    watcher = start_run(cluster, index, "--profile", profile)
    try:
        while count_enriched(cluster, index) < until:
            assert watcher.is_running, "The job has ended."
            time.sleep(0.5)
        yield watcher.process.pid
    finally:
        watcher.stop()


def _write(cluster: Cluster) -> str:
    id_ = uuid4().hex
    cluster.request("PUT", f"/{_INDEX}/_doc/{id_}", _DOCUMENT)
    return id_


def _seconds_to_find(cluster: Cluster) -> tuple[float, float]:
    """From an acknowledged write until a search finds its text, and its facet. We ask for no refresh."""
    id_, start = _write(cluster), time.monotonic()

    def seconds_until(clause: dict) -> float:
        found = {"query": {"bool": {"filter": [{"ids": {"values": [id_]}}, clause]}}}
        while not cluster.request("POST", f"/{_INDEX}/_count", found)["count"]:
            assert time.monotonic() - start < _PATIENCE, "A new document was not enriched."
            time.sleep(0.1)
        return time.monotonic() - start

    return seconds_until({"match": {"text": "pump"}}), seconds_until({"term": {"keyphrases": "heat pump"}})


def _milliseconds_to_push(cluster: Cluster) -> tuple[float, float]:
    """Of a write, and from then until the workers have enriched it."""
    settings = validated(Settings, {"opensearch_url": cluster.url})
    start = time.perf_counter()
    id_ = _write(cluster)
    written = time.perf_counter()
    (outcome,) = enqueue_and_wait(_INDEX, [id_], settings=settings)
    assert outcome.status == "enriched", outcome
    return 1000 * (written - start), 1000 * (time.perf_counter() - written)


def _percent_of_a_core(processes: list[psutil.Process]) -> float:
    before = cpu_seconds(processes)
    time.sleep(_IDLE_SECONDS)
    return 100 * (cpu_seconds(processes) - before) / _IDLE_SECONDS
