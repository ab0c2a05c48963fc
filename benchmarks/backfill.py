"""Time `enricher run --once` against a bare script that scrolls, extracts on every core and bulk-updates.

Both are timed from launch to exit, with topics and without. For topics, each first learns a profile from a sample of
the same size. Ours also starts Redis and Celery.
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
from benchmarks.data import print_table, texts_of
from enricher import Extractor
from enricher.extraction.profile_learning import learn
from enricher.extraction.sampling import draw_sample
from enricher.machine import usable_cores
from enricher.operations.profiling import sample_size
from enricher.profile.profile import Profile
from enricher.profile.topics import TopicSource
from enricher.settings import ExtractionSettings


def profile_of(url: str, index: str) -> Profile:
    client = OpenSearch(url)
    size = sample_size(client.count(index=index)["count"], TopicSource())
    hits = client.search(index=index, body={"size": size})["hits"]["hits"]
    return learn(draw_sample((texts_of(hit["_source"]),) for hit in hits), ExtractionSettings())


def bare_script(url: str, index: str, with_topics: bool) -> None:
    extractor = Extractor(profile=profile_of(url, index) if with_topics else None)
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
                    {"doc": {"keyphrases": one.keyphrases, "scores": one.scores, "facets": one.facets, "done": True}},
                ]
                for hit, one in zip(hits, results, strict=True)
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

        def bare(index: str, with_topics: bool) -> None:
            code = (
                f"from benchmarks.backfill import bare_script; bare_script({cluster.url!r}, {index!r}, {with_topics})"
            )
            subprocess.run([sys.executable, "-c", code], check=True)

        def ours(index: str, *flags: str) -> None:
            start_run(cluster, index, "--once", *flags).process.wait()

        ways = {
            # Java is slow until it has compiled its hot paths, which would count against whoever goes first.
            "warming up the script's path": lambda index: bare(index, False),
            "warming up ours": lambda index: ours(index, "--profile", "none"),
            "bare, topics": lambda index: bare(index, True),
            "ours, topics": ours,
            "bare, none": lambda index: bare(index, False),
            "ours, none": lambda index: ours(index, "--profile", "none"),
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
    rows = []
    for title, kind in (("With topics, the default", "topics"), ("`--profile none`", "none")):
        theirs, own = seconds[f"bare, {kind}"], seconds[f"ours, {kind}"]
        rows.append([title, theirs, own, round(arguments.documents / own), f"{theirs / own:.0%}"])
    print_table(["Seconds", "The bare script", "`enricher run --once`", "Ours a second", "Of the bare script"], rows)


if __name__ == "__main__":
    main()
