"""The example queries of `mappings/`, filled in and run."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from enricher.index.cluster import Cluster, Json
from enricher.index.templates import load_template
from enricher.settings import load_settings


@dataclass(frozen=True)
class Bucket:
    # Lower case, as the index holds it.
    key: str
    count: int


class Facets:
    def __init__(self, index: str, field: str = "keyphrases", cluster: Cluster | None = None) -> None:
        self._index = index
        self._field = field
        self._cluster = cluster or Cluster(load_settings())

    def top(self, size: int = 20) -> list[Bucket]:
        """The commonest phrases."""
        body = self._query("top-facets")
        body["aggs"]["phrases"]["terms"]["size"] = size
        return self._buckets(body)

    def drill_down_query(self, phrases: Sequence[str]) -> Json:
        body = self._query("drill-down")
        body["query"]["bool"]["filter"] = self._terms(phrases)
        return body

    def drill_down(self, phrases: Sequence[str]) -> Json:
        """The engine's reply for the documents that have all of these phrases."""
        return self._cluster.search(self._index, self.drill_down_query(phrases))

    def type_ahead(self, typed: str) -> list[Bucket]:
        """Phrases with a word that starts as typed."""
        body = self._query("type-ahead")
        body["query"]["match_phrase_prefix"][f"{self._field}.text"]["query"] = typed
        literal = re.sub(r"([^\w ])", r"\\\1", typed.lower())
        body["aggs"]["phrases"]["terms"]["include"] = f"(.*( |-))?{literal}.*"
        return self._buckets(body)

    def significant(self, query: Json) -> list[Bucket]:
        """Phrases that are far commoner among a query's results than in the whole index."""
        return self._buckets(self._query("significant-phrases") | {"query": query})

    def similar(self, id_: str, phrases: Sequence[str]) -> list[Json]:
        """Hits for the other documents that share the rarest of these phrases."""
        if not phrases:
            return []
        body = self._query("similar-documents")
        body["query"]["bool"] |= {"should": self._terms(phrases), "must_not": {"ids": {"values": [id_]}}}
        return self._cluster.search(self._index, body)["hits"]["hits"]

    def _query(self, name: str) -> Json:
        return load_template(f"queries/{name}", self._field)

    def _terms(self, phrases: Sequence[str]) -> list[Json]:
        return [{"term": {self._field: phrase}} for phrase in phrases]

    def _buckets(self, body: Json) -> list[Bucket]:
        buckets = self._cluster.search(self._index, body)["aggregations"]["phrases"]["buckets"]
        return [Bucket(bucket["key"], bucket["doc_count"]) for bucket in buckets]
