"""What the benchmarks on real servers share: a cluster, documents to fill it with, and the command."""

import json
import random
import re
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

from benchmarks.data import Row, read_sets
from enricher.index.cluster import Cluster
from enricher.servers.opensearch import LocalOpenSearch
from enricher.servers.processes import Child
from enricher.settings import Settings, validated


@contextmanager
def opensearch(data: Path | None = None, heap: str = "2g") -> Iterator[Cluster]:
    """With Java's optimising compiler, as in production. Indices in a `data` folder outlast it."""
    if data:
        data.mkdir(parents=True, exist_ok=True)
        # If we are root, the server runs as another user.
        data.chmod(0o777)
    settings = {"path.data": data and str(data.resolve())}
    with LocalOpenSearch(settings=settings, java=f"-Xms{heap} -Xmx{heap}") as server:
        server.wait_until_ready()
        cluster = Cluster(validated(Settings, {"opensearch_url": server.url}))
        try:
            yield cluster
        finally:
            # The server is killed, and would replay at its next start whatever it had not flushed.
            if data:
                cluster.request("POST", "/_flush", expand_wildcards="all")


def abstracts(folder: Path) -> Iterator[Row]:
    """Endless distinct documents: each has an abstract's title, sentences of the next few, and a word of its own."""
    rows = [
        row for rows in read_sets(folder).values() for row in rows if row["lang"] == "en" and len(row["text"]) < 2000
    ]
    sentences = [re.split(r"(?<=\.) ", row["text"]) for row in rows]
    chance = random.Random(0)
    while True:
        for place, row in enumerate(rows):
            pool = [sentence for some in sentences[place : place + 4] for sentence in some]
            coined = "".join(chance.choices("abcdefghilmnoprstu", k=9))
            chosen = chance.sample(pool, min(5, len(pool)))
            yield {"title": row["title"], "text": f"{' '.join(chosen)} We call it the {coined} model."}


def fill(
    cluster: Cluster, index: str, documents: Iterator[Row], count: int, mapping: Row | None = None, shards: int = 2
) -> None:
    cluster.request("DELETE", f"/{index}", ignore_unavailable="true")
    settings = {"number_of_shards": shards, "number_of_replicas": 0}
    cluster.request("PUT", f"/{index}", {"settings": settings, "mappings": mapping or {}})
    add_documents(cluster, index, documents, count)


def add_documents(cluster: Cluster, index: str, documents: Iterator[Row], count: int) -> None:
    for start in range(0, count, 2000):
        numbered = enumerate(islice(documents, min(2000, count - start)), start)
        body = "".join(f'{{"index": {{"_id": "{number}"}}}}\n{json.dumps(document)}\n' for number, document in numbered)
        assert not cluster.request("POST", f"/{index}/_bulk", body)["errors"]
    cluster.request("POST", f"/{index}/_refresh")


def enricher(*arguments: object, cluster: Cluster | None = None) -> list[str]:
    """The command line."""
    variables = ["env", f"ENRICHER_OPENSEARCH_URL={cluster.url}"] if cluster else []
    return [*variables, sys.executable, "-m", "enricher", *map(str, arguments)]


def start_run(cluster: Cluster, index: str, *flags: str) -> Child:
    command = enricher("run", index, "--fields", "title,text", *flags, cluster=cluster)
    return Child(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)


def count_enriched(cluster: Cluster, index: str, mark: str = "keyphrases_meta.state") -> int:
    return cluster.request("POST", f"/{index}/_count", {"query": {"exists": {"field": mark}}})["count"]
