"""Ask an index whether a few of its documents hold a term."""

from collections.abc import Sequence

from enricher.index.cluster import Cluster, Json, path_of
from enricher.index.sampling import scope_of


class TermSearch:
    """A search ends at its first few matches on each shard. A shard that does not answer is an error."""

    def __init__(self, cluster: Cluster, index: str) -> None:
        self._cluster = cluster
        self._index = index
        self._scope = scope_of(cluster, index)

    def count(self) -> int:
        return self._count({"match_all": {}}, {})

    def can_search_words(self, fields: Sequence[str]) -> bool:
        reply = self._cluster.request("GET", path_of(self._index, "_field_caps"), fields=",".join(fields))
        kinds = [kind for field in fields for kind in reply["fields"].get(field, {}).values()]
        return any(kind["type"].endswith("text") and kind["searchable"] for kind in kinds)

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
