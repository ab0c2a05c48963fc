"""The example queries of `mappings/`, filled in and run."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from enricher.index.cluster import Cluster, Json, path_of
from enricher.index.templates import load_template
from enricher.settings import load_settings
from enricher.text.fields import read_texts

_SPELLING_VOTES = 5
_LOWER_CASE_PHRASES = """
def phrases = new HashSet();
def name = doc.containsKey(params.guessed) ? params.guessed : params.ours;
if (doc.containsKey(name)) { for (phrase in doc[name]) { phrases.add(phrase.toLowerCase(Locale.ROOT)) } }
return phrases;
"""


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
        return self._search(self.drill_down_query(phrases))

    def matching(self, text: str = "", phrases: Sequence[str] = (), fields: Sequence[str] = ("title", "text")) -> Json:
        """A query for the documents with all the words of `text`, which has no syntax, and all of these phrases."""
        clauses = self._query("faceted-search")["query"]["bool"] | {"filter": self._terms(phrases)}
        if text.strip():
            searched = [*fields, *(f"{name}.*" for name in fields), f"{self._field}.text"]
            clauses["must"]["multi_match"] |= {"query": text, "fields": searched + [self._field] * self._is_guessed}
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
        reply = self._search(self.with_spellings(body))
        return Results(reply["hits"]["total"]["value"], reply["hits"]["hits"], self.buckets_of(reply))

    def type_ahead(self, typed: str, phrases: Sequence[str] = ()) -> list[Bucket]:
        """Phrases with a word that starts as typed, in the documents that have all of `phrases`."""
        body = self._query("type-ahead")
        body["query"]["match_phrase_prefix"][f"{self._field}.text"]["query"] = typed
        if self._is_guessed:
            anywhere = {"regexp": {self._guessed_field: f".*{_in_any_case(typed)}.*"}}
            body["query"] = {"bool": {"should": [body["query"], anywhere]}}
        body["query"] = {"bool": {"filter": [body["query"], *self._terms(phrases)]}}
        body["aggs"]["phrases"]["terms"]["include"] = f"(.*( |-))?{_literally(typed.lower())}.*"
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
        return self._search(body)["hits"]["hits"]

    def document(self, id_: str, index: str | None = None) -> Json | None:
        """One hit. It is found by a search, since a plain GET ignores the scope and an alias's filter."""
        filters = [{"ids": {"values": [id_]}}, *([{"term": {"_index": index}}] if index else [])]
        return next(iter(self._search({"size": 1, "query": {"bool": {"filter": filters}}})["hits"]["hits"]), None)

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
    def _is_guessed(self) -> bool:
        """Whether an index mapped our field by itself: as text, with a `keyword` subfield that keeps the case."""
        path = path_of(self._index, "_field_caps")
        reply = self._cluster.find(path, fields=self._field, ignore_unavailable="true") or {}
        return "text" in reply.get("fields", {}).get(self._field, {})

    @property
    def _guessed_field(self) -> str:
        return f"{self._field}.keyword"

    def _query(self, name: str) -> Json:
        body = load_template(f"queries/{name}", self._field)
        for kind, aggregation in body.get("aggs", {}).get("phrases", {}).items() if self._is_guessed else ():
            if kind == "terms":
                names = {"ours": aggregation.pop("field"), "guessed": self._guessed_field}
                aggregation["script"] = {"source": _LOWER_CASE_PHRASES, "params": names}
            else:
                # `significant_terms` takes no script.
                aggregation["field"] = self._guessed_field
        return body

    def _terms(self, phrases: Sequence[str]) -> list[Json]:
        return [self._term(phrase) for phrase in phrases]

    def _term(self, phrase: str) -> Json:
        term = {"term": {self._field: phrase}}
        if not self._is_guessed:
            return term
        # A pattern may cover indices of both kinds, and on text the plain term would match any one word.
        ours = {"bool": {"must": term, "must_not": {"exists": {"field": self._guessed_field}}}}
        return {"bool": {"should": [ours, {"regexp": {self._guessed_field: _in_any_case(phrase)}}]}}

    def _buckets(self, body: Json) -> list[Bucket]:
        return self.buckets_of(self._search(self.with_spellings(body)))

    def _search(self, body: Json) -> Json:
        # The same shard copies each time, so that ties fall alike on every page.
        params = {"preference": "facets"}
        if self._source is not None:
            body = body | {"_source": list(self._source)}
        if self._scope:
            body = body | {"query": {"bool": {"must": body["query"], "filter": self._scope}}}
            params["ignore_unavailable"] = "true"
        return self._cluster.search(self._index, body, **params)


def _literally(text: str) -> str:
    return re.sub(r"([^\w ])", r"\\\1", text)


def _in_any_case(text: str) -> str:
    """A regular expression, since the engine's own `case_insensitive` knows only ASCII."""
    cases = ((letter.lower(), letter.upper(), letter) for letter in text)
    return "".join(f"[{low}{up}]" if low != up and len(low + up) == 2 else _literally(own) for low, up, own in cases)
