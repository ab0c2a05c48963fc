"""The Python interface to an index's facets: the explorer's search, and the example queries of `mappings/`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from enricher.errors import InputError
from enricher.index.cluster import Cluster, Json
from enricher.search import suggestions
from enricher.search.browser import Browser, Choice, Search
from enricher.search.dimensions import Listing, Value
from enricher.search.label_filter import LONGEST_PATTERN, literally
from enricher.search.layout import OUR_FACETS, Layout
from enricher.search.overview import Overview, overview_of
from enricher.search.searcher import Bucket, Searcher
from enricher.search.suggestions import Completion
from enricher.search.synonyms import Synonyms
from enricher.settings import load_settings

# By a facet's name, one value or several.
Filters = Mapping[str, str | Sequence[str]]
Match = Mapping[str, Literal["any", "all"]]


@dataclass(frozen=True)
class Results:
    total: int
    # One page of the engine's hits.
    hits: list[Json]
    # The commonest phrases of all the results.
    buckets: list[Bucket]
    # The commonest values of each facet, by its name.
    facets: dict[str, list[Value]]


class Facets:
    def __init__(
        self,
        index: str,
        field: str = "keyphrases",
        cluster: Cluster | None = None,
        *,
        fields: Sequence[str] = ("title", "text"),
        own_fields: Sequence[str] = (),
        languages: Sequence[str] = ("en",),
        synonyms: Synonyms | None = None,
    ) -> None:
        """`fields` hold the text, in these `languages`. `own_fields` are keyword or date fields to filter by."""
        self._field = field
        self._searcher = Searcher(cluster or Cluster(load_settings()), index, field)
        self._fields = fields
        self._own_fields = {f"field.{name}" if name in OUR_FACETS else name: name for name in own_fields}
        self._languages = languages
        self._synonyms = synonyms

    def search(
        self,
        text: str = "",
        phrases: Sequence[str] = (),
        fields: Sequence[str] | None = None,
        page: int = 1,
        size: int = 10,
        facets: int = 20,
        *,
        filters: Filters | None = None,
        exclude: Filters | None = None,
        match: Match | None = None,
        search_box: bool = False,
    ) -> Results:
        """A page of the documents with all the words of `text`, and all of these phrases.

        With `search_box`, the text is read as the explorer reads it: with operators, and in any spelling.
        """
        filters = {**(filters or {}), "phrase": (*_listed(phrases), *_listed((filters or {}).get("phrase", ())))}
        layout = self._layout(fields)
        listings = dict.fromkeys(layout.dimensions, Listing(facets))
        search = _search_for(text, filters, exclude, match, search_box)
        browser = Browser(self._searcher, layout)
        found, hits = browser.count(search, listings), browser.page(search, (page - 1) * size, size)
        values = {group.dimension.name: group.values for group in found.groups}
        buckets = [Bucket(one.label.lower(), one.count, one.label) for one in values.get("phrase", ())]
        return Results(found.total, hits, buckets, values)

    def values(
        self,
        facet: str,
        text: str = "",
        *,
        find: str = "",
        under: str = "",
        offset: int = 0,
        size: int = 20,
        filters: Filters | None = None,
        exclude: Filters | None = None,
        match: Match | None = None,
        search_box: bool = False,
    ) -> list[Value]:
        """More of one facet among a search's results: those with a word that starts as `find`, or `under` a topic."""
        search = _search_for(text, filters, exclude, match, search_box)
        found = Browser(self._searcher, self._layout()).count(search, {facet: Listing(size, offset, find, under)})
        return [value for group in found.groups for value in group.values]

    def suggest(
        self,
        typed: str,
        facets: Sequence[str] = OUR_FACETS,
        *,
        filters: Filters | None = None,
        exclude: Filters | None = None,
        match: Match | None = None,
    ) -> list[Completion]:
        """Values of these facets with a word that starts as typed, the best match first."""
        search = _search_for(typed, filters, exclude, match, search_box=True)
        return suggestions.suggest(Browser(self._searcher, self._layout()), search, _listed(facets))

    def overview(self) -> Overview:
        """The broadest topics by size, and those that are rising."""
        return overview_of(self._searcher, self._layout())

    def document(self, id_: str) -> Json | None:
        """Its hit, if it is searchable."""
        return self._searcher.document(id_)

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

    def _layout(self, fields: Sequence[str] | None = None) -> Layout:
        """Anew each time, since a job maps its fields as it comes to need them."""
        return Layout(self._searcher, fields or self._fields, self._own_fields, self._languages, self._synonyms)


def _search_for(
    text: str, filters: Filters | None, exclude: Filters | None, match: Match | None, search_box: bool
) -> Search:
    filters, exclude, match = filters or {}, exclude or {}, match or {}
    if not set(match.values()) <= {"any", "all"}:
        raise InputError('match: give "any" or "all" for a facet.')
    choices = {}
    for name in (*filters, *exclude, *match):
        means_any = match[name] == "any" if name in match else None
        choices[name] = Choice(_listed(filters.get(name, ())), _listed(exclude.get(name, ())), means_any)
    return Search(text, choices, is_plain=not search_box)


def _listed(values: str | Sequence[str]) -> tuple[str, ...]:
    return (values,) if isinstance(values, str) else tuple(values)
