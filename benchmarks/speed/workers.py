"""`enricher run`, with its watcher, Redis and Celery workers, and OpenSearch on the same machine."""

import random
import statistics
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from itertools import count

import psutil

from benchmarks.cluster_setup import abstracts, count_enriched, enricher, fill, start_run
from benchmarks.speed.bench import Bench
from benchmarks.speed.meters import cpu_seconds, family, megabytes, run, timed
from benchmarks.speed.table import Measured, within_budget
from enricher.index.cluster import Cluster
from enricher.jobs.job import job_id
from enricher.jobs.store import Store

_IDLE_SECONDS = 20
_fresh_numbers = count()


def backfill(bench: Bench) -> Iterator[Measured]:
    """From launch to exit."""
    cluster, size = bench.cluster, bench.scaled(20_000, 200)
    memory: dict[str, float] = defaultdict(float)

    def bare(index: str, profile: str) -> None:
        run([sys.executable, "-m", "benchmarks.speed.bare_script", cluster.url, index, profile])

    def ours(index: str, profile: str) -> None:
        watcher = start_run(cluster, index, "--once", "--profile", profile)
        while watcher.is_running:
            for name, figure in _memory(watcher.process.pid).items() if profile == "auto" else ():
                memory[name] = max(memory[name], figure)
            with suppress(subprocess.TimeoutExpired):
                watcher.process.wait(0.5)
        assert watcher.process.returncode == 0

    def rate(way: Callable[[str, str], None], profile: str, documents: int) -> float:
        with _abstracts_in(bench, "backfill", documents) as index:
            seconds = timed(partial(way, index, profile)).wall
            cluster.request("POST", f"/{index}/_refresh")
            assert count_enriched(cluster, index) + count_enriched(cluster, index, "done") == documents
            if way is ours and profile == "auto":
                editions.append(_edition(bench, index, seconds))
        return documents / seconds

    editions: list[Measured] = []
    # Java is slow until it has compiled its hot paths, which would count against whoever goes first.
    for way in (bare, ours):
        rate(way, "none", size // 3)
    for profile, title in (
        ("auto", f"`run --once` on {size:,} abstracts, with topics"),
        ("none", "With `--profile none`"),
    ):
        theirs = rate(bare, profile, size)
        yield Measured(title, rate(ours, profile, size), "a second", "The bare script", theirs, 0.7)
    yield within_budget("The watcher's peak memory, with learning", memory["watcher"], "MB", 250)
    yield within_budget(
        f"A worker process's, of which {memory['unshared']:.0f} MB is its own", memory["worker"], "MB", 400
    )
    yield from editions


def freshness(bench: Bench) -> Iterator[Measured]:
    cluster, size, chance = bench.cluster, bench.scaled(8000, 200), random.Random(0)
    with _abstracts_in(bench, "fresh", size) as index:
        watcher = start_run(cluster, index, "--profile", str(bench.profile("abstracts")))
        try:
            while watcher.is_running and not count_enriched(cluster, index):
                time.sleep(0.5)
            waits = {"during a backfill": [_seconds_to_find(cluster, index)]}
            while count_enriched(cluster, index) < size:
                time.sleep(chance.random())
                waits["during a backfill"].append(_seconds_to_find(cluster, index))
            waits["when idle"] = []
            for _ in range(bench.scaled(10, 2)):
                time.sleep(chance.random())
                waits["when idle"].append(_seconds_to_find(cluster, index))
        finally:
            watcher.stop()
    for when, pairs in waits.items():
        plain, ours = map(statistics.median, zip(*pairs, strict=True))
        yield Measured(f"From a write to its facet, {when}", ours, "s", "To its text", plain)


def idle(bench: Bench) -> Iterator[Measured]:
    cluster, indices = bench.cluster, bench.scaled(200, 2)

    def percent_of_a_core(*groups: list[psutil.Process]) -> list[float]:
        before = list(map(cpu_seconds, groups))
        time.sleep(_IDLE_SECONDS)
        return [100 * (cpu_seconds(one) - start) / _IDLE_SECONDS for one, start in zip(groups, before, strict=True)]

    for number in range(indices):
        fill(cluster, f"idle-{number}", iter([{"title": "Heat pumps", "text": "The heat pump is quiet."}]), 1, shards=1)
    java, figures = [one for one in family() if one.name() == "java"], {}
    try:
        for pattern, documents in (("idle-*", indices), ("idle-0", 1)):
            watcher = start_run(cluster, pattern, "--profile", "none")
            while watcher.is_running and count_enriched(cluster, pattern) < documents:
                time.sleep(1)
            time.sleep(_IDLE_SECONDS)
            figures[documents] = sum(percent_of_a_core(family(watcher.process.pid), java))
            watcher.stop()
            Store(cluster).delete_job(job_id(pattern, "keyphrases"))
        (alone,) = percent_of_a_core(java)
    finally:
        for number in range(indices):
            cluster.request("DELETE", f"/idle-{number}")
    for watched, figure in figures.items():
        yield Measured(
            f"Idle on {watched} of {indices} indices, with OpenSearch", figure, "% of a core", "OpenSearch alone", alone
        )


@contextmanager
def _abstracts_in(bench: Bench, index: str, documents: int) -> Iterator[str]:
    """A new index with no job. The cluster may be kept, so nothing stays of it."""
    store, job = Store(bench.cluster), job_id(index, "keyphrases")
    store.create()
    store.delete_job(job)
    fill(bench.cluster, index, abstracts(bench.data / "test"), documents)
    yield index
    bench.cluster.request("DELETE", f"/{index}")
    store.delete_job(job)


def _edition(bench: Bench, index: str, backfill_seconds: float) -> Measured:
    """Any document may deserve a new topic, so all are read again. Only those that get it are written."""
    rules = bench.scratch / "topic.rules"
    rules.write_text("topic: prior work, previous work\n")
    command = enricher("run", index, "--once", "--rules", rules, cluster=bench.cluster)
    seconds = timed(lambda: run(command)).wall
    return Measured("An edition that adds a topic there", seconds, "s", "The backfill", backfill_seconds)


def _memory(pid: int) -> dict[str, float]:
    with suppress(psutil.NoSuchProcess):
        watcher, *others = family(pid)
        workers = [one for one in others if "worker" in one.cmdline() and one.ppid() != pid]
        return {
            "watcher": megabytes([watcher], "rss"),
            "worker": max((megabytes([one], "rss") for one in workers), default=0),
            "unshared": megabytes(workers[:1], "uss"),
        }
    return {}


def _seconds_to_find(cluster: Cluster, index: str) -> list[float]:
    """From an acknowledged write until a search finds its text, and its facet. We ask for no refresh."""
    id_ = f"fresh-{next(_fresh_numbers)}"
    cluster.request(
        "PUT", f"/{index}/_doc/{id_}", {"title": "Heat pumps", "text": "The town fits a heat pump in each home."}
    )
    start, seconds = time.monotonic(), []
    for clause in ({"match": {"text": "pump"}}, {"term": {"keyphrases": "heat pump"}}):
        found = {"query": {"bool": {"filter": [{"ids": {"values": [id_]}}, clause]}}}
        while not cluster.request("POST", f"/{index}/_count", found)["count"]:
            time.sleep(0.1)
        seconds.append(time.monotonic() - start)
    return seconds
