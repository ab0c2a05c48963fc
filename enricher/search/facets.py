"""The Python interface to an index's keyphrases: the explorer's search, and the example queries of `mappings/`."""

from collections.abc import Sequence
from dataclasses import dataclass

from enricher.index.cluster import Cluster, Json
from enricher.search.browser import Browser, Choice, Search
from enricher.search.dimensions import Listing
from enricher.search.label_filter import LONGEST_PATTERN, literally
from enricher.search.layout import Layout
from enricher.search.searcher import Bucket, Searcher
from enricher.settings import load_settings


@dataclass(frozen=True)
class Results:
    total: int
    # One page of the engine's hits.
    hits: list[Json]
    # The commonest phrases of all the results.
    buckets: list[Bucket]


class Facets:
    def __init__(self, index: str, field: str = "keyphrases", cluster: Cluster | None = None) -> None:
        self._field = field
        self._searcher = Searcher(cluster or Cluster(load_settings()), index, field)

    def search(
        self,
        text: str = "",
        phrases: Sequence[str] = (),
        fields: Sequence[str] = ("title", "text"),
        page: int = 1,
        size: int = 10,
        facets: int = 20,
    ) -> Results:
        """A page of the documents with all the words of `text`, which has no syntax, and all of these phrases."""
        search = Search(text, {"phrase": Choice(tuple(phrases))}, is_plain=True)
        found = Browser(self._searcher, Layout(self._searcher, fields)).search(
            search, {"phrase": Listing(facets)}, (page - 1) * size, size
        )
        buckets = [Bucket(one.label.lower(), one.count, one.label) for group in found.groups for one in group.values]
        return Results(found.total, found.hits, buckets)

    def top(self, size: int = 20) -> list[Bucket]:
        """The commonest phrases."""
        body = self._searcher.template("top-facets")
        body["aggs"]["phrases"]["terms"]["size"] = size
        return self._searcher.buckets(body)

    def drill_down_query(self, phrases: Sequence[str]) -> Json:
        body = self._searcher.template("drill-down")
        body["query"]["bool"]["filter"] = self._searcher.having(phrases)
        return body

    def drill_down(self, phrases: Sequence[str]) -> Json:
        """The engine's reply for the documents that have all of these phrases."""
        return self._searcher.run(self.drill_down_query(phrases))

    def type_ahead(self, typed: str, phrases: Sequence[str] = ()) -> list[Bucket]:
        """Phrases with a word that starts as typed, in the documents that have all of `phrases`."""
        body, include = self._searcher.template("type-ahead"), f"(.*( |-))?{literally(typed.lower())}.*"
        if len(include) > LONGEST_PATTERN:
            return []
        body["query"]["match_phrase_prefix"][f"{self._field}.text"]["query"] = typed
        # An index that guessed our field's type has no such subfield.
        narrowing = [] if self._searcher.phrase_field.is_guessed else [body["query"]]
        body["query"] = {"bool": {"filter": [*narrowing, *self._searcher.having(phrases)]}}
        body["aggs"]["phrases"]["terms"]["include"] = include
        return self._searcher.buckets(body)

    def significant(self, query: Json, size: int = 10) -> list[Bucket]:
        """Phrases that are far commoner among a query's results than in the whole index."""
        return self._searcher.significant(query, size)

    def similar(self, id_: str, phrases: Sequence[str]) -> list[Json]:
        """Hits for the other documents that share the rarest of these phrases."""
        return self._searcher.similar(id_, phrases)
