"""What `enricher run` costs while nothing is written, on one index and on a pattern of 200."""

import time

import psutil

from benchmarks.cluster_setup import count_enriched, opensearch, start_run
from benchmarks.data import print_table

SECONDS = 20


def cpu_percent(*groups: list[psutil.Process]) -> list[float]:
    def spent() -> list[float]:
        return [sum(sum(one.cpu_times()[:2]) for one in group) for group in groups]

    before = spent()
    time.sleep(SECONDS)
    return [100 * (end - start) / SECONDS for start, end in zip(before, spent(), strict=True)]


def main() -> None:
    with opensearch() as cluster:
        for number in range(200):
            cluster.request("PUT", f"/idle-{number}", {"settings": {"number_of_replicas": 0}})
            cluster.request("PUT", f"/idle-{number}/_doc/1", {"title": "Heat pumps", "text": "The heat pump is quiet."})
        java = [one for one in psutil.Process().children(recursive=True) if one.name() == "java"]
        rows = []
        for pattern, documents in (("idle-*", 200), ("idle-0", 1)):
            run = start_run(cluster, pattern, "--profile", "none")
            while count_enriched(cluster, pattern) < documents:
                time.sleep(1)
            time.sleep(SECONDS)
            ours = psutil.Process(run.process.pid)
            rows.append([f"`{pattern}`", *cpu_percent([ours, *ours.children(recursive=True)], java)])
            run.stop()
        rows.append(["Nothing", *cpu_percent([], java)])
    print_table(["Watching", "Our processes, % of a core", "OpenSearch, % of a core"], rows)


if __name__ == "__main__":
    main()
