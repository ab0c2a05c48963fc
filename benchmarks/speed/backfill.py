"""`enricher run --once` from launch to exit, against the bare script. OpenSearch is on the same machine."""

import subprocess
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

import psutil

from benchmarks.cluster_setup import abstracts, count_enriched, fill, start_run
from benchmarks.speed.bench import Bench
from benchmarks.speed.meters import family, megabytes, run, timed
from benchmarks.speed.table import Measured, within_budget
from enricher.jobs.job import job_id
from enricher.jobs.store import Store

_INDEX = "backfill"


def backfill(bench: Bench) -> Iterator[Measured]:
    cluster, size = bench.cluster, bench.scaled(20_000, 200)
    peaks: dict[str, float] = defaultdict(float)

    def bare(profile: str) -> None:
        run([sys.executable, "-m", "benchmarks.speed.bare_script", cluster.url, _INDEX, profile])

    def ours(profile: str) -> None:
        watcher = start_run(cluster, _INDEX, "--once", "--profile", profile)
        while watcher.is_running:
            for name, figure in _memory(watcher.process.pid).items():
                peaks[name] = max(peaks[name], figure)
            with suppress(subprocess.TimeoutExpired):
                watcher.process.wait(1)
        watcher.stop()
        assert watcher.process.returncode == 0

    def rate(way: Callable[[str], None], profile: str, documents: int) -> float:
        with abstracts_in(bench, _INDEX, documents):
            seconds = timed(lambda: way(profile)).wall
            cluster.request("POST", f"/{_INDEX}/_refresh")
            assert count_enriched(cluster, _INDEX) + count_enriched(cluster, _INDEX, "done") == documents
        return documents / seconds

    # Java is slow until it has compiled its hot paths, which would count against whoever goes first.
    for way in (bare, ours):
        rate(way, "none", size // 8)
    for profile, title in (
        ("auto", f"{size:,} abstracts, with learning and topics"),
        ("none", "With `--profile none`"),
    ):
        theirs = rate(bare, profile, size)
        yield Measured(title, rate(ours, profile, size), "a second", "The bare script", theirs, at_least=0.7)
    yield within_budget("The watcher's peak memory", peaks["watcher"], "MB", 250)
    yield within_budget(f"A worker process's, of which {peaks['own']:.0f} MB is its own", peaks["worker"], "MB", 400)


@contextmanager
def abstracts_in(bench: Bench, index: str, documents: int) -> Iterator[None]:
    """A new index with no job. The cluster may be kept, so nothing stays of it."""
    store, job = Store(bench.cluster), job_id(index, "keyphrases")
    store.create()
    store.delete_job(job)
    fill(bench.cluster, index, abstracts(bench.data / "test"), documents)
    try:
        yield
    finally:
        bench.cluster.request("DELETE", f"/{index}")
        store.delete_job(job)


def _memory(pid: int) -> dict[str, float]:
    """Of the watcher, and of the largest process in its worker's pool."""
    with suppress(psutil.NoSuchProcess):
        watcher, *others = family(pid)
        pool = [one for one in others if "worker" in one.cmdline() and one.ppid() != pid]
        largest = sorted(pool, key=lambda one: one.memory_info().rss)[-1:]
        return {
            "watcher": megabytes([watcher], "rss"),
            "worker": megabytes(largest, "rss"),
            "own": megabytes(largest, "uss"),
        }
    return {}
