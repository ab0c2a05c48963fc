"""Run a reader's search."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TypeVar

from enricher.errors import InputError
from enricher.index.cluster import Json, TooManyClausesError
from enricher.search.dimensions import Dimension, Listing, Value
from enricher.search.layout import Layout
from enricher.search.searcher import Bucket, Searcher

Result = TypeVar("Result")


@dataclass(frozen=True)
class Choice:
    """What a reader has chosen in one facet."""

    values: tuple[str, ...] = ()
    excluded: tuple[str, ...] = ()
    # None leaves it to the facet.
    means_any: bool | None = None


@dataclass(frozen=True)
class Search:
    words: str = ""
    choices: Mapping[str, Choice] = field(default_factory=dict)
    # Whether the words have no operators, and are found only as the user's analysers read them.
    is_plain: bool = False

    @property
    def is_narrowed(self) -> bool:
        return bool(self.words.strip()) or any(choice.values for choice in self.choices.values())


@dataclass(frozen=True)
class Group:
    dimension: Dimension
    means_any: bool
    values: list[Value]
    has_more: bool
    # With their counts, whether or not they are among `values`.
    chosen: list[Value]


@dataclass(frozen=True)
class Found:
    total: int
    hits: list[Json]
    groups: list[Group]


class Browser:
    def __init__(self, searcher: Searcher, layout: Layout) -> None:
        self._searcher = searcher
        self._layout = layout
        self.variants = layout.text.variants

    def search(self, search: Search, listings: Mapping[str, Listing], start: int = 0, size: int = 0) -> Found:
        """Some of the documents, and the facets that `listings` names.

        A facet whose values mean "any" is counted without them, so each count is what that value alone would find.
        """
        widening = self._filters(search, means_any=True)
        body: Json = {"from": start, "size": size, "track_total_hits": True, "post_filter": _all(widening)}
        body["aggs"] = {
            f"facet{place}": {
                "filter": _all({other: clause for other, clause in widening.items() if other != name}),
                "aggs": self._aggregations(self.dimension(name), listing, search),
            }
            for place, (name, listing) in enumerate(listings.items())
        }
        narrowing = self._filters(search, means_any=False)
        reply = self._with_words(search, narrowing, lambda query: self._searcher.run(body | {"query": query}))
        # A pattern that covers no index has no aggregations.
        replies = reply.get("aggregations", {})
        groups = [
            self._group(self.dimension(name), listing, search, replies[f"facet{place}"])
            for place, (name, listing) in enumerate(listings.items() if replies else ())
        ]
        return Found(reply["hits"]["total"]["value"], reply["hits"]["hits"], groups)

    def related(self, search: Search, size: int) -> list[Bucket]:
        """Phrases that are far commoner among the results than in the whole index."""
        filters = self._filters(search, means_any=False) | self._filters(search, means_any=True)
        return self._with_words(search, filters, lambda query: self._searcher.significant(query, size))

    def dimension(self, name: str) -> Dimension:
        if name not in self._layout.dimensions:
            known = f"there is no such facet. Choose from {', '.join(self._layout.dimensions)}"
            raise InputError(f"{name}: {self._layout.unusable.get(name, known)}.")
        return self._layout.dimensions[name]

    def _means_any(self, name: str, search: Search) -> bool:
        stated = search.choices.get(name, Choice()).means_any
        return self.dimension(name).means_any if stated is None else stated

    def _filters(self, search: Search, means_any: bool) -> dict[str, Json]:
        """The clauses of the facets whose values mean "any", or those of the others."""
        return {
            name: {"bool": {"should" if means_any else "filter": list(map(self.dimension(name).having, choice.values))}}
            for name, choice in search.choices.items()
            if choice.values and self._means_any(name, search) == means_any
        }

    def _with_words(self, search: Search, filters: dict[str, Json], run: Callable[[Json], Result]) -> Result:
        excluded = [
            self.dimension(name).having(one) for name, choice in search.choices.items() for one in choice.excluded
        ]
        clauses = {"filter": list(filters.values()), "must_not": excluded}
        text = self._layout.text
        # Should the forgiving search be too large for the cluster, the user's own analysers remain.
        for query_of in [text.plain_query] if search.is_plain else [text.query, text.unforgiving.query]:
            with suppress(TooManyClausesError):
                return run({"bool": clauses | {"must": query_of(search.words)}})
        raise InputError("The search has more words and values than the cluster takes. Leave some out.")

    def _aggregations(self, dimension: Dimension, listing: Listing, search: Search) -> Json:
        chosen = [dimension.having(value) for value in search.choices.get(dimension.name, Choice()).values]
        return dimension.aggregations(listing, self.variants) | (
            {"chosen": {"filters": {"filters": chosen}}} if chosen else {}
        )

    def _group(self, dimension: Dimension, listing: Listing, search: Search, reply: Json) -> Group:
        values = dimension.values(reply, listing)[listing.offset :]
        shown = values[: listing.size]
        counted = zip(
            search.choices.get(dimension.name, Choice()).values, reply.get("chosen", {}).get("buckets", []), strict=True
        )
        chosen = [Value(value, dimension.label_of(value), bucket["doc_count"]) for value, bucket in counted]
        spelt = dimension.spelt(shown + chosen) if listing.is_spelt else shown + chosen
        means_any = self._means_any(dimension.name, search)
        return Group(dimension, means_any, spelt[: len(shown)], len(values) > len(shown), spelt[len(shown) :])


def _all(clauses: dict[str, Json]) -> Json:
    return {"bool": {"filter": list(clauses.values())}}
