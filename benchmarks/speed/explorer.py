"""What the page asks of the API on a large index, against a plain query with two aggregations, sent in turn with it.

No search is sent twice, so no cache of results helps either side.
"""

import re
import statistics
import time
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import urllib3

from benchmarks.data import Row
from benchmarks.speed.bench import Bench, serving
from benchmarks.speed.large_index import (
    INDEX,
    SMALL_INDEX,
    TOPICS,
    articles,
    commonest,
    copy_to_small_index,
    open_large_index,
)
from benchmarks.speed.table import Measured
from enricher.index.cluster import Cluster

_ROOTS = "keyphrases_facets.tree.lvl0"
_PLAIN_AGGREGATIONS = {name: {"terms": {"field": name, "size": 20}} for name in ("keyphrases", TOPICS)}
_SUGGESTED = [("facet", name) for name in ("topic", "person", "organisation", "place", "phrase", "text")]
# Of each kind. Half of them warm Java's compiler and the engine's global ordinals, and the others are timed.
_ERRANDS = 40
_ALSO_ON_THE_SMALL_INDEX = ("A search for a word", "A click on a broad topic", "Suggestions for four letters")


class Errand(NamedTuple):
    path: str
    parameters: list[tuple[str, str]]
    plain_query: Row


def on_large_index(bench: Bench) -> Iterator[Measured]:
    yield from _measured(bench, INDEX, open_large_index(bench)[1], errands(bench))


def on_small_index(bench: Bench) -> Iterator[Measured]:
    size = copy_to_small_index(bench)
    kinds = errands(bench)
    yield from _measured(bench, SMALL_INDEX, size, {kind: kinds[kind] for kind in _ALSO_ON_THE_SMALL_INDEX})


def _measured(bench: Bench, index: str, size: int, kinds: dict[str, list[Errand]]) -> Iterator[Measured]:
    cluster = bench.cluster
    cluster.request("POST", f"/{index}/_cache/clear", request="true", query="true")
    with serving(opensearch_url=cluster.url, serve_filters="published") as server:
        address = f"http://127.0.0.1:{server.port}"
        for some in kinds.values():
            for errand in some[1::2]:
                _milliseconds(cluster, address, index, errand)
        for place, (kind, some) in enumerate(kinds.items()):
            pairs = [_milliseconds(cluster, address, index, errand) for errand in some[::2]]
            plain, ours = map(statistics.median, zip(*pairs, strict=True))
            name = kind if place else f"{kind}, in {size:,} documents"
            yield Measured(name, ours, "ms", "A plain query", plain, at_most=3 + 50 / plain)


def errands(bench: Bench) -> dict[str, list[Errand]]:
    """Each kind is spread from the commonest words and topics to rare ones."""
    cluster = bench.cluster

    def matching(words: str) -> Row:
        return {"multi_match": {"query": words, "fields": ["title", "text"], "operator": "and"}}

    def narrowed(words: str, root: str) -> Errand:
        query = {"bool": {"must": matching(words), "filter": {"term": {_ROOTS: root}}}}
        return Errand("/search", [("q", words), ("topic", root)], query)

    def finding(letters: str, root: str) -> Errand:
        return Errand("/values", [("facet", "phrase"), ("find", letters), ("topic", root)], {"term": {_ROOTS: root}})

    counts = Counter(word for row in articles(bench) for word in re.findall(r"\b[a-z]{5,}\b", row["title"]))
    words = [word for word, _ in counts.most_common(6 * _ERRANDS)]
    pairs = [phrase for phrase in commonest(cluster, "keyphrases", 1000) if " " in phrase][:_ERRANDS]
    roots = commonest(cluster, _ROOTS, _ERRANDS)
    topics = [topic for topic in commonest(cluster, TOPICS, 2 * _ERRANDS) if topic not in roots][:_ERRANDS]
    return {
        "A search for a word": [Errand("/search", [("q", word)], matching(word)) for word in words[::6]],
        "For several words": [Errand("/search", [("q", pair)], matching(pair)) for pair in pairs],
        "A click on a broad topic": [Errand("/search", [("topic", one)], {"term": {_ROOTS: one}}) for one in roots],
        "On a narrower one": [Errand("/search", [("topic", one)], {"term": {TOPICS: one}}) for one in topics],
        "A word within a topic": [narrowed(word, root) for word, root in zip(words[1::6], roots, strict=False)],
        "Suggestions for four letters": [
            Errand("/suggest", [("q", word[:4]), *_SUGGESTED], matching(word)) for word in words[2::6]
        ],
        "Finding a topic's keyphrases by four letters": [
            finding(word[:4], root) for word, root in zip(words[3::6], roots, strict=False)
        ],
    }


def _milliseconds(cluster: Cluster, address: str, index: str, errand: Errand) -> tuple[float, float]:
    """Of the plain query, and of ours."""
    start = time.perf_counter()
    cluster.search(index, {"query": errand.plain_query, "aggs": _PLAIN_AGGREGATIONS}, request_cache="false")
    middle = time.perf_counter()
    parameters = [*errand.parameters, ("job", index)]
    reply = urllib3.request("GET", address + errand.path, fields=parameters, timeout=120, retries=False)
    assert reply.status == 200, reply.data
    return 1000 * (middle - start), 1000 * (time.perf_counter() - middle)
