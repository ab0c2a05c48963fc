"""Send a reader's queries to an index, and read the keyphrases' buckets in the replies."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from enricher.index.bulk import in_groups
from enricher.index.cluster import Cluster, Json
from enricher.index.documents import Reference, reference_of
from enricher.index.keyword_field import KeywordField, field_types
from enricher.index.sizes import READ_SIZE, Measurer, size_of
from enricher.index.templates import load_template
from enricher.preprocess.fields import read_texts

_SPELLING_VOTES = 5
# Of the 1,024 clauses that a query may have, a hit takes three, and a phrase up to about ten.
_READ_AT_ONCE, _SPELT_AT_ONCE = 200, 100
_PARAMS = {
    # The same shard copies each time, so that ties fall alike on every page.
    "preference": "facets",
    # A node then holds the buckets of only so many shards at once.
    "batched_reduce_size": 8,
    # The index's own, which may be what keeps some documents from its readers.
    "search_pipeline": None,
}


@dataclass(frozen=True)
class Bucket:
    # Lower case, as the index holds it.
    key: str
    count: int
    # As the documents usually write it: "NATO".
    label: str = field(default="", compare=False)


class Searcher:
    def __init__(
        self, cluster: Cluster, index: str, field: str, scope: Json | None = None, source: Sequence[str] | None = None
    ) -> None:
        """Every search is kept to the documents that match `scope`, and its hits to the fields in `source`."""
        self._cluster = cluster
        self._index = index
        self._field = field
        self._scope = scope
        self._source = True if source is None else list(source)
        self._params: Json = _PARAMS | ({"ignore_unavailable": "true"} if scope else {})
        self._measurer = Measurer(cluster)

    @cached_property
    def phrase_field(self) -> KeywordField:
        return KeywordField(self._field, self.field_types(self._field).get(self._field, set()), ignores_case=True)

    def field_types(self, *patterns: str) -> dict[str, set[str]]:
        return field_types(self._cluster, self._index, *patterns)

    def run(self, body: Json) -> Json:
        """The engine's reply to any search. The hits are measured first, and large ones read a few at a time."""
        if body.get("size") == 0:
            return self._cluster.search(self._index, self._scoped(body), **self._params)
        reply = self._measurer.search(self._index, self._scoped(body), **self._params)
        measured = reply["hits"]["hits"]
        sources: dict[tuple[str, Reference], Json] = {}
        for group in in_groups(measured, lambda hit: max(size_of(hit), READ_SIZE // _READ_AT_ONCE), READ_SIZE):
            sources |= self._sources_of(group)
        for hit in measured:
            hit.pop("fields", None)
        reply["hits"]["hits"] = [hit | {"_source": sources[_key(hit)]} for hit in measured if _key(hit) in sources]
        return reply

    def template(self, name: str) -> Json:
        """One of the queries in `mappings/`, fitted to how the index maps our field."""
        body, field = load_template(f"queries/{name}", self._field), self.phrase_field
        for kind, aggregation in body.get("aggs", {}).get("phrases", {}).items() if field.is_guessed else ():
            del aggregation["field"]
            # `significant_terms` takes no script.
            aggregation |= field.values if kind == "terms" else {"field": field.subfield}
        return body

    def having(self, phrases: Sequence[str]) -> list[Json]:
        return [self.phrase_field.having(phrase) for phrase in phrases]

    def buckets(self, body: Json) -> list[Bucket]:
        """Run a search whose aggregation is `phrases`. A few documents of each bucket show its spelling."""
        body["aggs"]["phrases"]["aggs"] = {"written": {"top_hits": {"size": _SPELLING_VOTES, "_source": [self._field]}}}
        buckets: dict[str, Bucket] = {}
        for bucket in self.run(body).get("aggregations", {}).get("phrases", {}).get("buckets", []):
            key, hits = bucket["key"].lower(), bucket["written"]["hits"]["hits"]
            phrases = (text for hit in hits for text in read_texts(hit["_source"], [self._field]))
            spellings = Counter(phrase for phrase in phrases if phrase.lower() == key) or Counter([key])
            buckets.setdefault(key, Bucket(key, bucket["doc_count"], spellings.most_common(1)[0][0]))
        return list(buckets.values())

    def spellings(self, keys: Sequence[str]) -> dict[str, str]:
        """How the documents usually write each of these lower-case phrases."""
        labels: dict[str, str] = {}
        for start in range(0, len(keys), _SPELT_AT_ONCE):
            body, some = self.template("top-facets"), list(keys[start : start + _SPELT_AT_ONCE])
            body["query"] = {"bool": {"should": self.having(some)}}
            body["aggs"]["phrases"]["terms"] |= {"include": some, "size": len(some)}
            labels |= {bucket.key: bucket.label for bucket in self.buckets(body)}
        return labels

    def significant(self, query: Json, size: int) -> list[Bucket]:
        body = self.template("significant-phrases") | {"query": query}
        body["aggs"]["phrases"]["significant_terms"]["size"] = size
        return self.buckets(body)

    def similar(self, id_: str, phrases: Sequence[str]) -> list[Json]:
        if not phrases:
            return []
        body = self.template("similar-documents")
        body["query"]["bool"] |= {"should": self.having(phrases), "must_not": {"ids": {"values": [id_]}}}
        return self.run(body)["hits"]["hits"]

    def document(self, id_: str, index: str | None = None) -> Json | None:
        """One hit. It is found by a search, since a plain GET ignores the scope and an alias's filter."""
        filters = [{"ids": {"values": [id_]}}, *([{"term": {"_index": index}}] if index else [])]
        return next(iter(self._with_sources({"bool": {"filter": filters}}, 1)), None)

    def _sources_of(self, hits: Sequence[Json]) -> dict[tuple[str, Reference], Json]:
        found = self._with_sources({"bool": {"should": [_exactly(hit) for hit in hits]}}, len(hits))
        return {_key(hit): hit.get("_source", {}) for hit in found}

    def _with_sources(self, query: Json, size: int) -> list[Json]:
        body = self._scoped({"query": query, "size": size, "_source": self._source})
        return self._cluster.search(self._index, body, **self._params)["hits"]["hits"]

    def _scoped(self, body: Json) -> Json:
        return body | {"query": {"bool": {"must": body["query"], "filter": self._scope}}} if self._scope else body


def _key(hit: Json) -> tuple[str, Reference]:
    return hit["_index"], reference_of(hit)


def _exactly(hit: Json) -> Json:
    terms = [{"term": {name: hit[name]}} for name in ("_index", "_id", "_routing") if name in hit]
    return {"bool": {"filter": terms}}
