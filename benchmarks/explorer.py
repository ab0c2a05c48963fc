"""The explorer's API on a large index, against a plain query with two aggregations, sent in turn with it.

No search is sent twice, so no cache of results helps either side.
"""

import argparse
import random
import re
import statistics
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from datetime import date, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import urllib3

from benchmarks.cluster_setup import fill, opensearch
from benchmarks.data import Row, print_table, read_set, texts_of
from enricher import Extractor
from enricher.index.cluster import Cluster
from enricher.index.our_fields import OurFields
from enricher.jobs.store import Store
from enricher.operations.registration import plan_job, register
from enricher.servers.ports import free_port
from enricher.servers.processes import Child
from enricher.settings import Settings, validated

INDEX = "large"
ENRICHER = [sys.executable, "-m", "enricher"]
TOPICS, ROOTS = "keyphrases_facets.topics", "keyphrases_facets.tree.lvl0"
PLAIN_AGGREGATIONS = {name: {"terms": {"field": name, "size": 20}} for name in ("keyphrases", TOPICS)}


class Errand(NamedTuple):
    path: str
    parameters: list[tuple[str, str]]
    plain_query: Row


def enriched_documents(rows: list[Row], profile: Path) -> Iterator[Row]:
    """Endless ones, each with part of a real one's text and labels. Some labels are new, as in any growing index."""
    results = list(Extractor(profile=profile, names=True).extract_many(map(texts_of, rows)))
    sentences = [re.split(r"(?<=\.) ", row["text"]) for row in rows]
    words = sorted({word for result in results for phrase in result.keyphrases for word in phrase.split()})
    chance = random.Random(0)

    def varied(labels: list[str], share: float) -> list[str]:
        return [f"{chance.choice(words)} {label}" if chance.random() < share else label for label in labels]

    while True:
        for row, result, own in zip(rows, results, sentences, strict=True):
            facets = dict(result.facets or {})
            for kind in ("people", "organisations", "places"):
                facets[kind] = varied(facets.get(kind, [])[:3], 0.1)
            yield {
                "title": row["title"],
                "text": " ".join(chance.sample(own, min(5, len(own)))),
                "published": (date(2020, 1, 1) + timedelta(chance.randrange(2000))).isoformat(),
                "keyphrases": varied(result.keyphrases, 0.3),
                "keyphrases_facets": facets,
            }


def build(cluster: Cluster, file: Path, count: int) -> None:
    with TemporaryDirectory() as folder:
        profile = Path(folder) / "profile"
        subprocess.run([*ENRICHER, "learn", file, "--output", profile], check=True, capture_output=True)
        own = {"title": {"type": "text"}, "text": {"type": "text"}, "published": {"type": "date"}}
        mapping = {"properties": own | OurFields("keyphrases").mapping}
        fill(cluster, INDEX, enriched_documents(read_set(file), profile), count, mapping)
        values = {"opensearch_url": cluster.url, "fields": "title,text", "profile": str(profile), "names": True}
        settings, store = validated(Settings, values), Store(cluster)
        register(store, plan_job(store, INDEX, settings), settings)


def errands(cluster: Cluster, file: Path, count: int) -> dict[str, list[Errand]]:
    """Each kind has `count`, spread from the commonest words and topics to rare ones."""

    def commonest(field: str, size: int) -> list[str]:
        reply = cluster.search(INDEX, {"size": 0, "aggs": {"all": {"terms": {"field": field, "size": size}}}})
        return [bucket["key"] for bucket in reply["aggregations"]["all"]["buckets"]]

    def matching(words: str) -> Row:
        return {"multi_match": {"query": words, "fields": ["title", "text"], "operator": "and"}}

    def narrowed(words: str, root: str) -> Errand:
        query = {"bool": {"must": matching(words), "filter": {"term": {ROOTS: root}}}}
        return Errand("/search", [("q", words), ("topic", root)], query)

    counts = Counter(word for row in read_set(file) for word in re.findall(r"\b[a-z]{5,}\b", row["title"]))
    words = [word for word, _ in counts.most_common(6 * count)]
    pairs = [phrase for phrase in commonest("keyphrases", 1000) if " " in phrase][:count]
    roots = commonest(ROOTS, count)
    topics = [topic for topic in commonest(TOPICS, 2 * count) if topic not in roots][:count]
    suggested = [("facet", name) for name in ("topic", "person", "organisation", "place", "phrase", "text")]
    return {
        "A search for a word": [Errand("/search", [("q", word)], matching(word)) for word in words[::6]],
        "For several words": [Errand("/search", [("q", pair)], matching(pair)) for pair in pairs],
        "A click on a broad topic": [Errand("/search", [("topic", one)], {"term": {ROOTS: one}}) for one in roots],
        "On a narrower one": [Errand("/search", [("topic", one)], {"term": {TOPICS: one}}) for one in topics],
        "A word within a topic": [narrowed(word, root) for word, root in zip(words[1::6], roots, strict=False)],
        "Suggestions for four letters": [
            Errand("/suggest", [("q", word[:4]), *suggested], matching(word)) for word in words[2::6]
        ],
    }


@contextmanager
def explorer(cluster: Cluster) -> Iterator[str]:
    port = free_port()
    variables = [f"ENRICHER_OPENSEARCH_URL={cluster.url}", "ENRICHER_SERVE_FILTERS=published"]
    server = Child(["env", *variables, *ENRICHER, "serve", "--port", str(port)], stdout=subprocess.DEVNULL)
    try:
        while server.is_running:
            with suppress(urllib3.exceptions.HTTPError):
                urllib3.request("GET", f"http://127.0.0.1:{port}/healthz")
                break
            time.sleep(0.2)
        yield f"http://127.0.0.1:{port}"
    finally:
        server.stop()


def milliseconds(cluster: Cluster, address: str, errand: Errand) -> tuple[float, float]:
    """Of the plain query, and of ours."""
    start = time.perf_counter()
    cluster.search(INDEX, {"query": errand.plain_query, "aggs": PLAIN_AGGREGATIONS}, request_cache="false")
    middle = time.perf_counter()
    reply = urllib3.request("GET", address + errand.path, fields=errand.parameters, timeout=120, retries=False)
    assert reply.status == 200, reply.data
    return 1000 * (middle - start), 1000 * (time.perf_counter() - middle)


def measure(cluster: Cluster, kinds: dict[str, list[Errand]]) -> list[list[object]]:
    # Every other errand warms Java's compiler and the engine's global ordinals, and the rest are timed.
    cluster.request("POST", f"/{INDEX}/_cache/clear", request="true", query="true")
    rows: list[list[object]] = []
    with explorer(cluster) as address:
        for errand in (errand for some in kinds.values() for errand in some[1::2]):
            milliseconds(cluster, address, errand)
        for kind, some in kinds.items():
            plain, ours = zip(*(milliseconds(cluster, address, errand) for errand in some[::2]), strict=True)
            figures = statistics.median(plain), statistics.median(ours), 3 * statistics.median(plain) + 50, max(ours)
            rows.append([kind, *map(round, figures)])
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("collection", type=Path, help="a JSON Lines file of real documents")
    parser.add_argument("--documents", type=int, default=500_000)
    parser.add_argument("--errands", type=int, default=40, help="of each kind")
    parser.add_argument("--url", help=f"a scratch cluster. Its index `{INDEX}` is made if missing, and is kept")
    arguments = parser.parse_args()
    with ExitStack() as stack:
        if arguments.url:
            cluster = Cluster(validated(Settings, {"opensearch_url": arguments.url}))
        else:
            cluster = stack.enter_context(opensearch())
        if not cluster.find(f"/{INDEX}"):
            build(cluster, arguments.collection, arguments.documents)
        rows = measure(cluster, errands(cluster, arguments.collection, arguments.errands))
    print_table(["Milliseconds", "Plain query", "Ours", "3 × plain + 50", "Our slowest"], rows)


if __name__ == "__main__":
    main()
