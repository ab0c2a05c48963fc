"""Find the kinds of site that a collection is most like, and how their editors use each tag."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from enricher.rules.rules import loose_key
from enricher.subjects.site_types import load_site_types

# A site's tag of this rank is taken to be on half as many documents as its first.
_HALF_RANK = 8
# A kind of site counts as its similarity to this power. The lower one lets in the neighbouring kinds.
_NEAREST = 9
_NEIGHBOURING = 3


@dataclass(frozen=True)
class _SiteTags:
    columns: dict[str, int]
    # A row for each kind of site, with how often it uses each tag, from 0 to 1. The last column is for any other text.
    frequencies: np.ndarray

    def columns_of(self, texts: Iterable[str]) -> list[int]:
        return [self.columns.get(loose_key(text), -1) for text in texts]


class SimilarSites:
    """Each array has a value for each topic: the highest of any of its names."""

    def __init__(self, names: Sequence[Sequence[str]], sizes: np.ndarray) -> None:
        """`names` has each topic's English ones, and `sizes` the number of the collection's documents with it."""
        self._tags = _site_tags()
        self._columns = [self._tags.columns_of(own) for own in names]
        is_used = self._tags.frequencies > 0
        similarities = self._similarities(sizes, is_used.sum(axis=0))
        nearest = _shares(similarities**_NEAREST)
        self._frequencies = nearest @ self._tags.frequencies
        # The share of the sites that use it at all.
        self.use = self._of_topics(nearest @ is_used)
        self.neighbouring_use = self._of_topics(_shares(similarities**_NEIGHBOURING) @ is_used)
        self.overall_use = self._of_topics(is_used.mean(axis=0))
        self.frequency = self._of_topics(self._frequencies)

    def frequencies_of(self, texts: Iterable[str]) -> np.ndarray:
        """How often similar sites use each of these very wordings."""
        return self._frequencies[self._tags.columns_of(texts)]

    def _similarities(self, sizes: np.ndarray, sites_with_tag: np.ndarray) -> np.ndarray:
        """In proportion to the cosine of the collection and each kind of site, as TF-IDF vectors of tags."""
        idf = np.log(len(self._tags.frequencies) / (sites_with_tag + 1))
        sites = np.sqrt(self._tags.frequencies) * idf
        collection = np.zeros(len(idf))
        for columns, size in zip(self._columns, sizes.tolist(), strict=True):
            collection[columns] = np.maximum(collection[columns], size)
        return sites @ (collection**0.4 * idf) / np.linalg.norm(sites, axis=1)

    def _of_topics(self, of_tags: np.ndarray) -> np.ndarray:
        return np.array([of_tags[columns].max(initial=0) for columns in self._columns])


def _shares(weights: np.ndarray) -> np.ndarray:
    return weights / max(weights.sum(), np.finfo(float).tiny)


@cache
def _site_tags() -> _SiteTags:
    sites = [list(dict.fromkeys(map(loose_key, tags))) for tags in load_site_types().values()]
    columns: dict[str, int] = {}
    for keys in sites:
        for key in keys:
            columns.setdefault(key, len(columns))
    frequencies = np.zeros((len(sites), len(columns) + 1))
    for row, keys in enumerate(sites):
        frequencies[row, [columns[key] for key in keys]] = _HALF_RANK / (np.arange(len(keys)) + _HALF_RANK)
    return _SiteTags(columns, frequencies)
