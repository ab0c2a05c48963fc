"""Send a reader's queries to an index, and read the keyphrases' buckets in the replies."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from enricher.index.bulk import in_groups
from enricher.index.cluster import Cluster, Json
from enricher.index.documents import Reference, reference_of
from enricher.index.keyword_field import KeywordField, field_types
from enricher.index.sampling import shuffled
from enricher.index.sizes import READ_SIZE, Measurer, size_of
from enricher.index.templates import load_template
from enricher.preprocess.fields import read_texts

# A spelling is that of a few documents, among the first that each shard finds.
_SPELLING_VOTES, _SPELLING_SAMPLE = 3, 1000
# Of the 1,024 clauses that a query may have, a hit takes three, and a phrase up to about ten.
_READ_AT_ONCE, _COUNTED_AT_ONCE = 200, 100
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
        if not field.is_guessed:
            return body
        for kind, aggregation in body.get("aggs", {}).get("phrases", {}).items():
            del aggregation["field"]
            # `significant_terms` takes no script.
            aggregation |= field.values if kind == "terms" else {"field": field.subfield}
        return body

    def having(self, phrases: Sequence[str]) -> list[Json]:
        return [self.phrase_field.having(phrase) for phrase in phrases]

    def buckets(self, body: Json) -> list[Bucket]:
        """Run a search whose aggregation is `phrases`. A few documents of each bucket show its spelling."""
        body["aggs"]["phrases"]["aggs"] = self._spelling_votes()
        buckets: dict[str, Bucket] = {}
        for bucket in self.run(body).get("aggregations", {}).get("phrases", {}).get("buckets", []):
            buckets.setdefault(bucket["key"].lower(), self._bucket(bucket["key"].lower(), bucket))
        return list(buckets.values())

    def count(self, query: Json, aggregations: Json) -> tuple[int, Json]:
        """How many documents match, and the replies to the aggregations."""
        reply = self.run({"size": 0, "track_total_hits": True, "query": query, "aggs": aggregations})
        return reply["hits"]["total"]["value"], reply.get("aggregations", {})

    def aggregate_sample(self, query: Json, aggregations: Json, size: int) -> tuple[int, Json]:
        """As `count`, but the aggregations see at most so many of each shard's matches, chosen at random."""
        sample = {"sampler": {"shard_size": size}, "aggs": aggregations}
        total, replies = self.count(shuffled(query), {"sample": sample})
        return total, replies["sample"]

    def best_score(self, query: Json) -> float:
        body = self._scoped({"size": 1, "track_total_hits": False, "_source": False, "query": query})
        return self._cluster.search(self._index, body, **self._params)["hits"]["max_score"] or 0

    def page(self, query: Json, start: int, size: int) -> list[Json]:
        return self.run({"from": start, "size": size, "track_total_hits": False, "query": query})["hits"]["hits"]

    def count_each(self, query: Json, clauses: Sequence[Json]) -> list[int]:
        """How many of a query's documents each clause matches."""
        counts = []
        for some in in_groups(clauses, lambda _: 1, _COUNTED_AT_ONCE):
            replies = self.count(narrowed(query, some), {"each": {"filters": {"filters": some}}})[1]
            counts += [bucket["doc_count"] for bucket in replies["each"]["buckets"]]
        return counts

    def spellings(self, phrases: Sequence[str]) -> dict[str, str]:
        """How the documents usually write each of these phrases, if any has it."""
        labels: dict[str, str] = {}
        pending = list(dict.fromkeys(phrases))
        while pending:
            some, pending = pending[:_COUNTED_AT_ONCE], pending[_COUNTED_AT_ONCE:]
            clauses = self.having(some)
            each = {"filters": {"filters": clauses}, "aggs": self._spelling_votes()}
            body = {"size": 0, "query": {"bool": {"filter": {"bool": {"should": clauses}}}}, "aggs": {"each": each}}
            reply = self.run(body | {"terminate_after": _SPELLING_SAMPLE})
            for phrase, bucket in zip(some, reply["aggregations"]["each"]["buckets"], strict=True):
                if bucket["doc_count"]:
                    labels[phrase] = self._bucket(phrase, bucket).label
            # Rare phrases were crowded out by common ones, which the next round is without.
            missed = [phrase for phrase in some if phrase not in labels]
            if reply.get("terminated_early") and len(missed) < len(some):
                pending += missed
        return labels

    def significant_in_sample(self, sampled: int, size: int) -> Json:
        """An aggregation of `phrases` whose cost does not grow with the matches, or with the index's phrases."""
        field = self.phrase_field.subfield if self.phrase_field.is_guessed else self._field
        options = {"size": size, "min_doc_count": 2, "shard_min_doc_count": 2, "execution_hint": "map"}
        significant = {"phrases": {"significant_terms": {"field": field} | options}}
        return {"sampler": {"shard_size": sampled}, "aggs": significant}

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

    def _spelling_votes(self) -> Json:
        return {"written": {"top_hits": {"size": _SPELLING_VOTES, "sort": ["_doc"], "_source": [self._field]}}}

    def _bucket(self, phrase: str, reply: Json) -> Bucket:
        sources = (hit["_source"] for hit in reply["written"]["hits"]["hits"])
        key, written = phrase.lower(), (text for source in sources for text in read_texts(source, [self._field]))
        spellings = Counter(text for text in written if text.lower() == key) or Counter([phrase])
        return Bucket(key, reply["doc_count"], spellings.most_common(1)[0][0])

    def _sources_of(self, hits: Sequence[Json]) -> dict[tuple[str, Reference], Json]:
        found = self._with_sources({"bool": {"should": [_exactly(hit) for hit in hits]}}, len(hits))
        return {_key(hit): hit.get("_source", {}) for hit in found}

    def _with_sources(self, query: Json, size: int) -> list[Json]:
        body = self._scoped({"query": query, "size": size, "_source": self._source})
        return self._cluster.search(self._index, body, **self._params)["hits"]["hits"]

    def _scoped(self, body: Json) -> Json:
        return body | {"query": {"bool": {"must": body["query"], "filter": self._scope}}} if self._scope else body


def narrowed(query: Json, any_of: Sequence[Json]) -> Json:
    return {"bool": {"filter": [query, {"bool": {"should": any_of}}]}}


def _key(hit: Json) -> tuple[str, Reference]:
    return hit["_index"], reference_of(hit)


def _exactly(hit: Json) -> Json:
    terms = [{"term": {name: hit[name]}} for name in ("_index", "_id", "_routing") if name in hit]
    return {"bool": {"filter": terms}}
