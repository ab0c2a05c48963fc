"""One large backfill under `enricher run`: its rate and memory as it goes, and how soon a write has its facet."""

import argparse
import random
import time
from itertools import count
from pathlib import Path

import numpy as np
import psutil

from benchmarks.cluster_setup import abstracts, count_enriched, fill, opensearch, start_run
from benchmarks.data import print_table
from enricher.index.cluster import Cluster

INDEX = "live"
_numbers = count()


def seconds_to_facet(cluster: Cluster) -> float:
    """From an acknowledged write until a search on the facet field finds it. We ask for no refresh."""
    id_ = f"fresh-{next(_numbers)}"
    cluster.request(
        "PUT", f"/{INDEX}/_doc/{id_}", {"title": "Heat pumps", "text": "The town fits a heat pump in each home."}
    )
    start = time.monotonic()
    found = {"query": {"bool": {"filter": [{"ids": {"values": [id_]}}, {"term": {"keyphrases": "heat pump"}}]}}}
    while not cluster.request("POST", f"/{INDEX}/_count", found)["count"]:
        time.sleep(0.1)
    return time.monotonic() - start


def memory(watcher: psutil.Process) -> list[int]:
    """Megabytes: the watcher, Redis, one worker process, and what that process does not share."""
    family = watcher.children(recursive=True)
    redis = next(one for one in family if one.name() == "redis-server")
    child = next(one for one in family if "worker" in one.cmdline() and one.ppid() != watcher.pid)
    sizes = [*(one.memory_info().rss for one in (watcher, redis, child)), child.memory_full_info().uss]
    return [size // 10**6 for size in sizes]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="labelled sets, whose English abstracts are the material")
    parser.add_argument("--documents", type=int, default=200_000)
    arguments = parser.parse_args()
    step, chance = arguments.documents // 10, random.Random(0)
    with opensearch() as cluster:
        fill(cluster, INDEX, abstracts(arguments.folder), arguments.documents)
        run = start_run(cluster, INDEX)
        try:
            watcher, busy, rows = psutil.Process(run.process.pid), [], []
            while not (done := count_enriched(cluster, INDEX)):
                time.sleep(0.5)
            mark, since = done, time.monotonic()
            while done < arguments.documents:
                busy.append(seconds_to_facet(cluster))
                time.sleep(chance.random())
                done = count_enriched(cluster, INDEX)
                if done // step > mark // step:
                    rows.append([f"{done:,}", round((done - mark) / (time.monotonic() - since)), *memory(watcher)])
                    mark, since = done, time.monotonic()
            print_table(["Done", "A second", "Watcher MB", "Redis MB", "Worker process MB", "Unshared MB"], rows)
            # After long pauses too, when the watcher polls more slowly.
            idle = [
                time.sleep(11 * (turn % 4 == 0) + chance.random()) or seconds_to_facet(cluster) for turn in range(20)
            ]
            rows = [
                [name, len(some), *np.percentile(some, [50, 95]).tolist(), max(some)]
                for name, some in (("Idle", idle), ("In the backfill", busy))
            ]
            print_table(["Seconds to a visible facet", "Writes", "Median", "p95", "Slowest"], rows)
        finally:
            run.stop()


if __name__ == "__main__":
    main()
