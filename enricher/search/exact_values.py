"""Finish the values that aggregations gave: recount those that a shard left out, and spell keyphrases."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from enricher.index.cluster import Json
from enricher.search.dimensions import Dimension, Phrases, Value
from enricher.search.searcher import Searcher


def exact_values(searcher: Searcher, query: Json, lists: Sequence[tuple[Dimension, list[Value]]]) -> list[list[Value]]:
    """With their true counts among the query's documents, and their true labels. All the lists share two requests."""
    doubtful = [dimension.having(one.value) for dimension, values in lists for one in values if not one.is_exact]
    phrases = [one.value for dimension, values in lists if isinstance(dimension, Phrases) for one in values]
    if not (doubtful or phrases):
        return [values for _, values in lists]
    with ThreadPoolExecutor(1) as beside:
        recounted = beside.submit(searcher.count_each, query, doubtful)
        spellings = searcher.spellings(phrases)
    counts = iter(recounted.result())

    def exact(dimension: Dimension, value: Value) -> Value:
        if not value.is_exact:
            value = replace(value, count=next(counts), is_exact=True)
        if isinstance(dimension, Phrases) and (label := spellings.get(value.value)):
            value = replace(value, value=label, label=label)
        return value

    return [[exact(dimension, value) for value in values] for dimension, values in lists]
