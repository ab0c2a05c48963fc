"""Ask an index whether a few of its documents hold a term."""

from collections.abc import Sequence

from enricher.index.cluster import Cluster, Json, path_of
from enricher.index.sampling import scope_of


def can_search_words(cluster: Cluster, index: str, fields: Sequence[str]) -> bool:
    """Whether a plain query finds the words of each of these fields, in every index that maps it."""
    parents = {field[:end] for field in fields for end, sign in enumerate(field) if sign == "."}
    asked = ",".join([*fields, *parents])
    mapped = cluster.request("GET", path_of(index, "_field_caps"), fields=asked)["fields"]
    if any("nested" in mapped.get(parent, ()) for parent in parents) or not mapped.keys() >= set(fields):
        return False
    kinds = [kind for field in fields for kind in mapped[field].values()]
    return all(kind["type"].endswith("text") and kind["searchable"] for kind in kinds)


class TermSearch:
    """A search ends at its first few matches on each shard. A shard that does not answer is an error."""

    def __init__(self, cluster: Cluster, index: str) -> None:
        self._cluster = cluster
        self._index = index
        self._scope = scope_of(cluster, index)

    def count(self) -> int:
        return self._count({"match_all": {}}, {})

    def is_held(self, spellings: Sequence[str], start: str | None, fields: Sequence[str], documents: int) -> bool:
        """Whether so many documents have one of the spellings, or a word with this `start`."""
        options = {"fields": fields, "type": "phrase", "lenient": True}
        clauses: list[Json] = [{"multi_match": options | {"query": spelling}} for spelling in spellings]
        if start:
            # The rewrite bounds the terms that it expands to.
            clauses += [{"prefix": {field: {"value": start, "rewrite": "top_terms_10"}}} for field in fields]
        return self._count({"bool": {"should": clauses}}, {"terminate_after": documents}) >= documents

    def _count(self, query: Json, limits: Json) -> int:
        body = {"size": 0, "track_total_hits": True, "query": {"bool": {"filter": [self._scope, query]}}} | limits
        return self._cluster.search(self._index, body, request_cache="false")["hits"]["total"]["value"]
