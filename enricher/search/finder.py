"""Find a facet's values by the start of any of their words.

The plain way is an aggregation with an `include` pattern, for which the engine tests every distinct label and visits
every document. On a large index that takes a second, so there a query first picks the documents that may have such a
label, and only their labels are tested.
"""

from contextlib import suppress
from dataclasses import replace
from functools import cached_property

from enricher.index.cluster import Json, RejectedError
from enricher.search.dimensions import Dimension, Labels, Listing, Phrases, Topics, Value
from enricher.search.label_filter import starting_as
from enricher.search.searcher import Searcher, narrowed
from enricher.search.variants import Variants, words_of

LARGE_INDEX = 20_000
# Of each shard's documents, where only the commoner values are wanted.
SAMPLE = 300
# Testing the labels of one document costs as much as testing the distinct labels of this many.
_COST_OF_A_DOCUMENT = 20
_NARROWING_WORDS = 3
_LONGEST_DIVIDED = 16


class Finder:
    """It remembers the index's size and depth, so it should be as short-lived as a `Layout`."""

    def __init__(self, searcher: Searcher, variants: Variants) -> None:
        self._searcher = searcher
        self._variants = variants
        self._depth: int | None = None

    def values(self, dimension: Dimension, query: Json, listing: Listing) -> list[Value] | None:
        """Among the query's documents, from the start of the list. None if a pattern covers no index."""
        if listing.find and isinstance(dimension, Topics):
            dimension = self._without_empty_levels(dimension)
        if listing.find and self._size >= LARGE_INDEX:
            # A cluster may forbid a `regexp` query.
            with suppress(RejectedError):
                if isinstance(dimension, Topics):
                    return self._topics(dimension, query, listing)
                if isinstance(dimension, Labels) and not dimension.field.is_guessed:
                    return self._labels(dimension, query, listing)
        return self._listed(dimension, query, listing)

    @cached_property
    def _size(self) -> int:
        return self._searcher.count({"match_all": {}}, {})[0]

    def _listed(self, dimension: Dimension, query: Json, listing: Listing) -> list[Value] | None:
        aggregations = dimension.aggregations(listing, self._variants)
        if not aggregations:
            # As beneath the tree's last level.
            return []
        replies = self._searcher.count(query, aggregations)[1]
        return dimension.values(replies, listing) if replies else None

    def _without_empty_levels(self, topics: Topics) -> Topics:
        """A template maps eight levels, and the engine compiles the pattern again for each."""
        if self._depth is None:
            has_each = [{"constant_score": {"filter": {"exists": {"field": one.name}}}} for one in topics.levels]
            self._depth = round(self._searcher.best_score({"bool": {"should": has_each}})) if has_each else 0
        return replace(topics, levels=topics.levels[: self._depth])

    def _topics(self, topics: Topics, query: Json, listing: Listing) -> list[Value] | None:
        """They are few, so the time goes to visiting documents."""
        fields = [*topics.levels, topics.field]
        if not any(field.is_guessed for field in fields):
            pattern = topics.pattern(listing.find, self._variants)
            query = narrowed(query, [{"regexp": {field.name: pattern}} for field in fields])
        return self._listed(topics, query, listing)

    def _labels(self, labels: Labels, query: Json, listing: Listing) -> list[Value]:
        """Values are marked for a recount if some of their documents may have been left out."""
        if isinstance(labels, Phrases) and labels.words:
            clauses, is_whole = self._by_words(labels.field.name, labels.words, listing.find), False
        else:
            clauses, is_whole = [{"regexp": {labels.field.name: starting_as(listing.find, self._variants)}}], True
        query = narrowed(query, clauses)
        aggregations = labels.aggregations(listing, self._variants)
        if not listing.is_exact or self._searcher.count(query, {})[0] * _COST_OF_A_DOCUMENT < self._size:
            # It looks up each document's labels, and not every label of the index.
            aggregations["values"]["terms"]["execution_hint"] = "map"
        if listing.is_exact:
            replies = self._searcher.count(query, aggregations)[1]
        else:
            total, replies = self._searcher.aggregate_sample(query, aggregations, SAMPLE)
            is_whole = is_whole and replies["doc_count"] == total
        values = labels.values(replies, listing)
        return values if is_whole else [replace(value, is_exact=False) for value in values]

    def _by_words(self, field: str, words_field: str, find: str) -> list[Json]:
        """An index has far fewer distinct words than keyphrases, so this spares the engine testing all of those."""
        words = words_of(find)
        at_the_start = {"regexp": {field: starting_as(find, self._variants, any_word=False)}}
        if not words:
            return [at_the_start]
        each_word = [{"regexp": {words_field: starting_as(word, self._variants)}} for word in words[:_NARROWING_WORDS]]
        # "email" finds "secure e-mail", and "e mail" finds "secure email".
        joined = "".join(words)
        texts = {" ".join(words), joined}
        if len(joined) <= _LONGEST_DIVIDED:
            texts.update(f"{joined[:place]} {joined[place:]}" for place in range(1, len(joined)))
        divided = [{"match_bool_prefix": {words_field: {"query": text, "operator": "and"}}} for text in sorted(texts)]
        return [at_the_start, {"bool": {"filter": each_word}}, *divided]
