"""The example queries of `mappings/`, filled in and run."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from enricher.fields import read_texts
from enricher.index.cluster import Cluster, Json
from enricher.index.templates import load_template
from enricher.settings import load_settings

_SPELLING_VOTES = 5


@dataclass(frozen=True)
class Bucket:
    # Lower case, as the index holds it.
    key: str
    count: int
    # As the documents usually write it: "NATO".
    label: str = field(default="", compare=False)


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
        return self.buckets_of(self._cluster.search(self._index, self.with_spellings(body)))

    def with_spellings(self, body: Json) -> Json:
        """Ask for a few documents of each bucket, which show how its phrase is written."""
        body["aggs"]["phrases"]["aggs"] = {"written": {"top_hits": {"size": _SPELLING_VOTES, "_source": [self._field]}}}
        return body

    def buckets_of(self, reply: Json) -> list[Bucket]:
        buckets = []
        for bucket in reply.get("aggregations", {}).get("phrases", {}).get("buckets", []):
            phrases = (
                text for hit in bucket["written"]["hits"]["hits"] for text in read_texts(hit["_source"], [self._field])
            )
            spellings = Counter(phrase for phrase in phrases if phrase.lower() == bucket["key"]) or Counter(
                [bucket["key"]]
            )
            buckets.append(Bucket(bucket["key"], bucket["doc_count"], spellings.most_common(1)[0][0]))
        return buckets
