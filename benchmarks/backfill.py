"""Time `enricher run --once` against a bare script that scrolls, extracts on every core and bulk-updates.

Both are timed from launch to exit. Ours includes starting Redis and Celery, and learning the profile.
"""

import argparse
import json
import subprocess
import sys
import time
from multiprocessing import get_context
from pathlib import Path

from opensearchpy import OpenSearch

from benchmarks.cluster_setup import abstracts, count_enriched, fill, opensearch, start_run
from benchmarks.data import print_table
from enricher import Extractor
from enricher.machine import usable_cores


def bare_script(url: str, index: str) -> None:
    extractor = Extractor()
    extractor.extract("The models are loaded once, before the fork.")

    def work(part: int) -> None:
        client = OpenSearch(url)
        page = client.search(
            index=index, scroll="5m", body={"size": 250, "slice": {"id": part, "max": max(usable_cores(), 2)}}
        )
        while hits := page["hits"]["hits"]:
            results = extractor.extract_many([hit["_source"]["title"], hit["_source"]["text"]] for hit in hits)
            lines = [
                [
                    {"update": {"_id": hit["_id"]}},
                    {"doc": {"keyphrases": result.keyphrases, "scores": result.scores, "done": True}},
                ]
                for hit, result in zip(hits, results, strict=True)
            ]
            client.bulk(index=index, body="".join(json.dumps(line) + "\n" for pair in lines for line in pair))
            page = client.scroll(scroll_id=page["_scroll_id"], scroll="5m")

    processes = [get_context("fork").Process(target=work, args=[part]) for part in range(max(usable_cores(), 2))]
    for process in processes:
        process.start()
    for process in processes:
        process.join()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="labelled sets, whose English abstracts are the material")
    parser.add_argument("--documents", type=int, default=20_000)
    arguments = parser.parse_args()
    with opensearch() as cluster:

        def bare(index: str) -> None:
            code = f"from benchmarks.backfill import bare_script; bare_script({cluster.url!r}, {index!r})"
            subprocess.run([sys.executable, "-c", code], check=True)

        ways = {
            # Java is slow until it has compiled its hot paths, which would count against whoever goes first.
            "warming up": bare,
            "bare script": bare,
            "`enricher run --once`": lambda index: start_run(cluster, index, "--once").process.wait(),
            "the same with `--profile none`": lambda index: start_run(
                cluster, index, "--once", "--profile", "none"
            ).process.wait(),
        }
        seconds = {}
        for number, (name, way) in enumerate(ways.items()):
            index = f"backfill-{number}"
            fill(cluster, index, abstracts(arguments.folder), arguments.documents)
            start = time.monotonic()
            way(index)
            seconds[name] = time.monotonic() - start
            cluster.request("POST", f"/{index}/_refresh")
            assert count_enriched(cluster, index) + count_enriched(cluster, index, "done") == arguments.documents, name
    del seconds["warming up"]
    rows = [
        [name, spent, round(arguments.documents / spent), f"{seconds['bare script'] / spent:.0%}"]
        for name, spent in seconds.items()
    ]
    print_table([f"{arguments.documents:,} documents", "Seconds", "A second", "Of the bare script"], rows)


if __name__ == "__main__":
    main()
