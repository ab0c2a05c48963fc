"""The example queries of `mappings/`, filled in and run."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from enricher.index.cluster import Cluster, Json
from enricher.index.keyword_field import KeywordField, field_types, in_any_case, literally
from enricher.index.templates import load_template
from enricher.preprocess.fields import read_texts
from enricher.settings import load_settings

_SPELLING_VOTES = 5
# A phrase may take three of the 1,024 clauses that a query may have.
_SPELT_AT_ONCE = 300


@dataclass(frozen=True)
class Bucket:
    # Lower case, as the index holds it.
    key: str
    count: int
    # As the documents usually write it: "NATO".
    label: str = field(default="", compare=False)


@dataclass(frozen=True)
class Results:
    total: int
    # One page of the engine's hits.
    hits: list[Json]
    # The commonest phrases of all the results.
    buckets: list[Bucket]


class Facets:
    def __init__(
        self,
        index: str,
        field: str = "keyphrases",
        cluster: Cluster | None = None,
        scope: Json | None = None,
        source: Sequence[str] | None = None,
    ) -> None:
        """Every search is kept to the documents that match `scope`, and its hits to the fields in `source`."""
        self._index = index
        self._field = field
        self._cluster = cluster or Cluster(load_settings())
        self._scope = scope
        self._source = source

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
        return self.run(self.drill_down_query(phrases))

    def matching(self, text: str = "", phrases: Sequence[str] = (), fields: Sequence[str] = ("title", "text")) -> Json:
        """A query for the documents with all the words of `text`, which has no syntax, and all of these phrases."""
        clauses = self._query("faceted-search")["query"]["bool"] | {"filter": self._terms(phrases)}
        if text.strip():
            searched = [*fields, *(f"{name}.*" for name in fields), f"{self._field}.text"]
            searched += [self._field] * self.phrase_field.is_guessed
            clauses["must"]["multi_match"] |= {"query": text, "fields": searched}
        else:
            del clauses["must"]
        return {"bool": clauses}

    def search(
        self,
        text: str = "",
        phrases: Sequence[str] = (),
        fields: Sequence[str] = ("title", "text"),
        page: int = 1,
        size: int = 10,
        facets: int = 20,
    ) -> Results:
        """A page of the documents that `matching` describes, with their facet."""
        body = self._query("faceted-search")
        body |= {"query": self.matching(text, phrases, fields), "from": (page - 1) * size, "size": size}
        body["aggs"]["phrases"]["terms"]["size"] = facets
        reply = self.run(self.with_spellings(body))
        return Results(reply["hits"]["total"]["value"], reply["hits"]["hits"], self.buckets_of(reply))

    def type_ahead(self, typed: str, phrases: Sequence[str] = ()) -> list[Bucket]:
        """Phrases with a word that starts as typed, in the documents that have all of `phrases`."""
        body = self._query("type-ahead")
        body["query"]["match_phrase_prefix"][f"{self._field}.text"]["query"] = typed
        if self.phrase_field.is_guessed:
            anywhere = {"regexp": {self.phrase_field.subfield: f".*{in_any_case(typed)}.*"}}
            body["query"] = {"bool": {"should": [body["query"], anywhere]}}
        body["query"] = {"bool": {"filter": [body["query"], *self._terms(phrases)]}}
        body["aggs"]["phrases"]["terms"]["include"] = f"(.*( |-))?{literally(typed.lower())}.*"
        return self._buckets(body)

    def significant(self, query: Json, size: int = 10) -> list[Bucket]:
        """Phrases that are far commoner among a query's results than in the whole index."""
        body = self._query("significant-phrases") | {"query": query}
        body["aggs"]["phrases"]["significant_terms"]["size"] = size
        return self._buckets(body)

    def similar(self, id_: str, phrases: Sequence[str]) -> list[Json]:
        """Hits for the other documents that share the rarest of these phrases."""
        if not phrases:
            return []
        body = self._query("similar-documents")
        body["query"]["bool"] |= {"should": self._terms(phrases), "must_not": {"ids": {"values": [id_]}}}
        return self.run(body)["hits"]["hits"]

    def document(self, id_: str, index: str | None = None) -> Json | None:
        """One hit. It is found by a search, since a plain GET ignores the scope and an alias's filter."""
        filters = [{"ids": {"values": [id_]}}, *([{"term": {"_index": index}}] if index else [])]
        return next(iter(self.run({"size": 1, "query": {"bool": {"filter": filters}}})["hits"]["hits"]), None)

    def spellings(self, keys: Sequence[str]) -> dict[str, str]:
        """How the documents usually write each of these lower-case phrases."""
        labels: dict[str, str] = {}
        for start in range(0, len(keys), _SPELT_AT_ONCE):
            body, some = self._query("top-facets"), list(keys[start : start + _SPELT_AT_ONCE])
            body["query"] = {"bool": {"should": self._terms(some)}}
            body["aggs"]["phrases"]["terms"] |= {"include": some, "size": len(some)}
            labels |= {bucket.key: bucket.label for bucket in self._buckets(body)}
        return labels

    def run(self, body: Json) -> Json:
        """The engine's reply to any search, within the scope."""
        # The same shard copies each time, so that ties fall alike on every page.
        params = {"preference": "facets"}
        if self._source is not None:
            body = body | {"_source": list(self._source)}
        if self._scope:
            body = body | {"query": {"bool": {"must": body["query"], "filter": self._scope}}}
            params["ignore_unavailable"] = "true"
        return self._cluster.search(self._index, body, **params)

    def with_spellings(self, body: Json) -> Json:
        """Ask for a few documents of each bucket, which show how its phrase is written."""
        body["aggs"]["phrases"]["aggs"] = {"written": {"top_hits": {"size": _SPELLING_VOTES, "_source": [self._field]}}}
        return body

    def buckets_of(self, reply: Json) -> list[Bucket]:
        buckets: dict[str, Bucket] = {}
        for bucket in reply.get("aggregations", {}).get("phrases", {}).get("buckets", []):
            key, hits = bucket["key"].lower(), bucket["written"]["hits"]["hits"]
            phrases = (text for hit in hits for text in read_texts(hit["_source"], [self._field]))
            spellings = Counter(phrase for phrase in phrases if phrase.lower() == key) or Counter([key])
            buckets.setdefault(key, Bucket(key, bucket["doc_count"], spellings.most_common(1)[0][0]))
        return list(buckets.values())

    @cached_property
    def phrase_field(self) -> KeywordField:
        types = field_types(self._cluster, self._index, self._field)
        return KeywordField(self._field, types.get(self._field, set()), ignores_case=True)

    def _query(self, name: str) -> Json:
        body = load_template(f"queries/{name}", self._field)
        field = self.phrase_field
        for kind, aggregation in body.get("aggs", {}).get("phrases", {}).items() if field.is_guessed else ():
            del aggregation["field"]
            # `significant_terms` takes no script.
            aggregation |= field.values if kind == "terms" else {"field": field.subfield}
        return body

    def _terms(self, phrases: Sequence[str]) -> list[Json]:
        return [self.phrase_field.having(phrase) for phrase in phrases]

    def _buckets(self, body: Json) -> list[Bucket]:
        return self.buckets_of(self.run(self.with_spellings(body)))
