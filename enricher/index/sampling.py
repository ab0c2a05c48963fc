"""A seeded random sample of an index's documents, or those with given ids. It only reads."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from operator import itemgetter

from enricher.errors import UnavailableError
from enricher.index.bulk import in_groups
from enricher.index.cluster import BreakerError, BusyError, Cluster, Json, path_of
from enricher.index.documents import Reference, reference_of
from enricher.index.feed import by_seq_no
from enricher.index.sizes import READ_SIZE, Measurer, next_count, size_of
from enricher.index.targets import resolve

_IDS_AT_ONCE = 5000
_MOST_MEASURED = 250
_REST_AFTER_BREAKER = 1


def scope_of(cluster: Cluster, index: str) -> Json:
    """A query that keeps a search on a pattern to the indices that a job on it would cover."""
    return {"terms": {"_index": [target.name for target in resolve(cluster, index)]}}


def search_all(cluster: Cluster, index: str, body: Json) -> Json:
    """Search what a job on `index` covers, for a count or a sample, which a shard that is down must not prevent."""
    query = {"bool": {"filter": scope_of(cluster, index), "must": body.get("query", {"match_all": {}})}}
    return cluster.search(index, body | {"query": query}, is_partial_enough=True, ignore_unavailable="true")


def count_documents(cluster: Cluster, index: str, query: Json | None = None) -> int:
    body = {"size": 0, "track_total_hits": True, "query": query or {"match_all": {}}}
    return search_all(cluster, index, body)["hits"]["total"]["value"]


def shuffled(query: Json) -> Json:
    """With random scores, which stay the same while the documents do."""
    scoring = {"random_score": {"seed": 1, "field": "_seq_no"}, "boost_mode": "replace"}
    return {"function_score": {"query": query} | scoring}


def sample(
    cluster: Cluster, index: str, fields: Sequence[str], size: int, having: str | None = None, newest: bool = False
) -> Iterator[Json]:
    """Yield up to `size` hits with these fields, optionally only those that have a value in `having`.

    With `newest`, they are not random, but those with the highest sequence numbers.
    """
    query: Json = {"exists": {"field": having}} if having else {"match_all": {}}
    return sample_matching(cluster, index, fields, size, query, newest)


def sample_matching(
    cluster: Cluster, index: str, fields: Sequence[str], size: int, query: Json, newest: bool = False
) -> Iterator[Json]:
    if not count_documents(cluster, index):
        return
    # All at once, since a document that is written between two pages changes its place in the order.
    chosen = {}
    for hit in islice(_in_order(cluster, index, size, query, newest), size):
        chosen[hit["_index"], reference_of(hit)] = hit
    yield from _read_all(cluster, iter(chosen.values()), fields)


def read_by_ids(
    cluster: Cluster, index: str, ids: Sequence[str], fields: Sequence[str], only_in: str | None = None
) -> Iterator[Json]:
    """By a search, which knows an alias's filter and needs no routing. A shard that does not answer is an error."""
    filters = [scope_of(cluster, index), {"ids": {"values": list(ids)}}]
    if only_in:
        filters.append({"term": {"_index": only_in}})
    body = {"size": _IDS_AT_ONCE, "query": {"bool": {"filter": filters}}, "_source": False, "track_total_hits": False}
    return _read_all(cluster, iter(cluster.search(index, body, ignore_unavailable="true")["hits"]["hits"]), fields)


def _read_all(cluster: Cluster, hits: Iterator[Json], fields: Sequence[str]) -> Iterator[Json]:
    for group in in_groups(_measured(cluster, hits), itemgetter(1), READ_SIZE):
        yield from _read(cluster, [hit for hit, _ in group], fields)


def _read(cluster: Cluster, hits: list[Json], fields: Sequence[str]) -> list[Json]:
    """In their order. A cluster may forbid naming an index in a request's body, so each index is asked by itself."""
    replies = {}
    for index in {hit["_index"] for hit in hits}:
        wanted = [
            {"_id": hit["_id"], "_source": list(fields)} | ({"routing": hit["_routing"]} if "_routing" in hit else {})
            for hit in hits
            if hit["_index"] == index
        ]
        replies[index] = iter(_get(cluster, index, wanted))
    documents: list[Json] = [next(replies[hit["_index"]], {}) for hit in hits]
    return [{"_source": {}} | document for document in documents if document.get("found")]


def _get(cluster: Cluster, index: str, wanted: list[Json]) -> list[Json]:
    try:
        return _patiently(cluster.request, "POST", path_of(index, "_mget"), {"docs": wanted})["docs"]
    except BreakerError:
        if len(wanted) == 1:
            raise
    time.sleep(_REST_AFTER_BREAKER)
    half = len(wanted) // 2
    return _get(cluster, index, wanted[:half]) + _get(cluster, index, wanted[half:])


def _patiently(request: Callable[..., Json], *arguments: object) -> Json:
    """A sample is many reads, and a full queue must not end it. After a breaker, the caller must ask for less."""
    for wait in (0.5, 1, 2, 4, 8):
        try:
            return request(*arguments)
        except BreakerError:
            raise
        except BusyError:
            time.sleep(wait)
    return request(*arguments)


def _measured(cluster: Cluster, hits: Iterator[Json]) -> Iterator[tuple[Json, int]]:
    """Each hit with its size. One that cannot be found again counts as large, and so is read alone."""
    measurer, count = Measurer(cluster), 4
    while some := list(islice(hits, count)):
        sizes: dict[tuple[str, Reference], int] = {}
        for index in {hit["_index"] for hit in some}:
            ids = [hit["_id"] for hit in some if hit["_index"] == index]
            with suppress(UnavailableError):
                body = {"size": len(ids), "query": {"ids": {"values": ids}}}
                found = _patiently(measurer.search, index, body)["hits"]["hits"]
                sizes |= {(index, reference_of(hit)): size_of(hit) for hit in found}
        count = next_count(list(sizes.values()), _MOST_MEASURED)
        yield from ((hit, sizes.get((hit["_index"], reference_of(hit)), READ_SIZE)) for hit in some)


def _in_order(cluster: Cluster, index: str, size: int, matching: Json, newest: bool) -> Iterator[Json]:
    query = {"bool": {"filter": matching}}
    body: Json = {
        "size": min(size, _IDS_AT_ONCE),
        "query": shuffled(query),
        "sort": [{"_score": "desc"}, *by_seq_no("asc")],
        "_source": False,
        "track_total_hits": False,
    }
    if newest:
        body |= {"query": query, "sort": by_seq_no("desc")}
    while True:
        try:
            hits = _patiently(search_all, cluster, index, body)["hits"]["hits"]
        except BreakerError:
            if body["size"] <= 1:
                raise
            time.sleep(_REST_AFTER_BREAKER)
            body["size"] //= 2
            continue
        if not hits:
            return
        yield from hits
        body["search_after"] = hits[-1]["sort"]
