"""Run a reader's search.

The documents and the counts are asked for apart, since the engine caches only a reply that has no documents. So the
next page, or a topic that others have clicked, is not counted again.
"""

from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import TypeVar

from enricher.errors import InputError
from enricher.index.cluster import Json, TooManyClausesError
from enricher.search.dimensions import Dimension, Listing, Value
from enricher.search.exact_values import exact_values
from enricher.search.layout import Layout
from enricher.search.searcher import Searcher

# From each shard, so many of the best matches show which phrases are related.
_SAMPLE = 64
_REQUESTS_BESIDE = 3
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

    def chosen(self, facet: str) -> tuple[str, ...]:
        return self.choices.get(facet, Choice()).values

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
    # For the documents among which its values were counted.
    query: Json


@dataclass(frozen=True)
class Counts:
    total: int
    groups: list[Group]
    # Phrases that are far commoner among the best matches than in the whole index, with their counts among all.
    related: list[Value]


class Browser:
    def __init__(self, searcher: Searcher, layout: Layout) -> None:
        self.searcher = searcher
        self._layout = layout
        self._finder = layout.finder
        self.variants = layout.text.variants

    def page(self, search: Search, start: int, size: int) -> list[Json]:
        """Some of the hits, the best first."""
        return self._with_words(search, lambda words: self.searcher.page(self._query(search, words), start, size))

    def count(self, search: Search, listings: Mapping[str, Listing], related: int = 0) -> Counts:
        """The results, the facets that `listings` names, and up to so many related phrases.

        A facet whose values mean "any" is counted without them, so each count is what that value alone would find.
        """
        return self._with_words(search, lambda words: self._count(search, words, listings, related))

    def dimension(self, name: str) -> Dimension:
        if name not in self._layout.dimensions:
            known = f"there is no such facet. Choose from {', '.join(self._layout.dimensions)}"
            raise InputError(f"{name}: {self._layout.unusable.get(name, known)}.")
        return self._layout.dimensions[name]

    def _with_words(self, search: Search, run: Callable[[Json], Result]) -> Result:
        text = self._layout.text
        # Should the forgiving search be too large for the cluster, the user's own analysers remain.
        attempts = [text.plain_query] if search.is_plain else [text.query, text.unforgiving.query]
        for query_of in attempts:
            with suppress(TooManyClausesError):
                return run(query_of(search.words))
        raise InputError("The search has more words and values than the cluster takes. Leave some out.")

    def _count(self, search: Search, words: Json, listings: Mapping[str, Listing], related: int) -> Counts:
        query = self._query(search, words)
        aggregations: Json = {}
        # By its facet, the query of each list that needs a request of its own.
        apart: dict[str, Json] = {}
        for place, (name, listing) in enumerate(listings.items()):
            dimension = self.dimension(name)
            if self._is_widened(search, name):
                apart[name] = self._query(search, words, without=name)
            elif listing.find:
                apart[name] = query
            else:
                aggregations |= _prefixed(place, dimension.aggregations(listing, self.variants))
            if chosen := search.chosen(name):
                each = {"filters": {"filters": list(map(dimension.having, chosen))}}
                aggregations |= _prefixed(place, {"chosen": each})
        taken = {self.dimension(name).label_of(one).lower() for name in search.choices for one in search.chosen(name)}
        if related:
            aggregations["sample"] = self.searcher.significant_in_sample(_SAMPLE, related + len(taken))
        with ThreadPoolExecutor(_REQUESTS_BESIDE) as beside:
            pending = {}
            for name, own_query in apart.items():
                pending[name] = beside.submit(self._finder.values, self.dimension(name), own_query, listings[name])
            total, replies = self.searcher.count(query, aggregations)
        if aggregations and not replies:
            # A pattern covers no index.
            return Counts(total, [], [])
        groups: dict[str, Group] = {}
        for place, (name, listing) in enumerate(listings.items()):
            reply = _unprefixed(place, replies)
            values = pending[name].result() if name in apart else self.dimension(name).values(reply, listing)
            if values is not None:
                groups[name] = self._group(search, name, listing, values, reply, apart.get(name, query))
        keys = [key for key in _significant(replies) if key not in taken][:related]
        candidates = _as_values(keys, groups.get("phrase"), query)
        wanted = [group for name, group in groups.items() if listings[name].is_exact]
        finished, candidates = self._made_exact([one for one in wanted if one.query == query], query, candidates)
        for group in wanted:
            if group.query != query:
                finished += self._made_exact([group], group.query, [])[0]
        groups |= {group.dimension.name: group for group in finished}
        return Counts(total, list(groups.values()), candidates)

    def _made_exact(self, groups: list[Group], query: Json, related: list[Value]) -> tuple[list[Group], list[Value]]:
        """For groups that were all counted among this query's documents, as the related phrases are."""
        lists = [(group.dimension, [*group.values, *group.chosen]) for group in groups]
        *exact, related = exact_values(self.searcher, query, [*lists, (self.dimension("phrase"), related)])
        finished = []
        for group, values in zip(groups, exact, strict=True):
            listed, chosen = values[: len(group.values)], values[len(group.values) :]
            finished.append(replace(group, values=group.dimension.in_order(listed), chosen=chosen))
        return finished, related

    def _group(
        self, search: Search, name: str, listing: Listing, values: list[Value], reply: Json, query: Json
    ) -> Group:
        dimension, values = self.dimension(name), values[listing.offset :]
        counted = zip(search.chosen(name), reply.get("chosen", {}).get("buckets", []), strict=True)
        chosen = [Value(value, dimension.label_of(value), bucket["doc_count"]) for value, bucket in counted]
        has_more = len(values) > listing.size
        return Group(dimension, self._means_any(search, name), values[: listing.size], has_more, chosen, query)

    def _means_any(self, search: Search, name: str) -> bool:
        stated = search.choices.get(name, Choice()).means_any
        return self.dimension(name).means_any if stated is None else stated

    def _is_widened(self, search: Search, name: str) -> bool:
        """Whether the facet lists values that the results lack, any of which would add to them."""
        return bool(search.chosen(name)) and self._means_any(search, name)

    def _query(self, search: Search, words: Json, without: str | None = None) -> Json:
        """`without` names a facet whose chosen values are left out."""
        filters: list[Json] = []
        excluded: list[Json] = []
        for name, choice in search.choices.items():
            having = self.dimension(name).having
            excluded += map(having, choice.excluded)
            if choice.values and name != without:
                occurrence = "should" if self._means_any(search, name) else "filter"
                filters.append({"bool": {occurrence: list(map(having, choice.values))}})
        return {"bool": {"must": words, "filter": filters, "must_not": excluded}}


def _significant(replies: Json) -> list[str]:
    buckets = replies.get("sample", {}).get("phrases", {}).get("buckets", [])
    return list(dict.fromkeys(bucket["key"].lower() for bucket in buckets))


def _as_values(phrases: list[str], listed: Group | None, query: Json) -> list[Value]:
    """Those that the facet lists for the same documents need no counting."""
    known = {one.value: one for one in listed.values} if listed and listed.query == query else {}
    return [known.get(phrase) or Value(phrase, phrase, 0, is_exact=False) for phrase in phrases]


def _prefixed(place: int, aggregations: Json) -> Json:
    """Those of all the facets stand side by side, since one under a `filter` is slower."""
    return {f"{place} {name}": aggregation for name, aggregation in aggregations.items()}


def _unprefixed(place: int, replies: Json) -> Json:
    return {name.partition(" ")[2]: reply for name, reply in replies.items() if name.startswith(f"{place} ")}
