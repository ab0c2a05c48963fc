"""Tidy a learnt list by which documents its topics turn out to share."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from os.path import commonprefix

import numpy as np
from scipy import sparse

from enricher.profile.topics import Topic
from enricher.topics.matching import Matcher

# Each a cosine of two labels, with the least share of the smaller topic's documents that the larger must have too.
_ONE_ROOT, _ONE_MEANING, _NAME_WITH_ITS_KIND = (0.6, 0.45), (0.78, 0.65), (0.9, 0.9)
# The share of its documents that makes a phrase, or one word, a mere part of a longer label.
_MOSTLY_PART, _WORD_MOSTLY_PART = 0.6, 0.5
# The share that makes two topics one bucket.
_SAME_DOCUMENTS = 0.85
# Two topics are of a kind, as necklaces and bracelets are, if their labels are this close and seldom in one document.
_OF_A_KIND, _SELDOM_TOGETHER = 0.5, 0.15
# In letters. A long root may take one more, as in "scientist".
_LONGEST_ENDING, _LONG_ROOT = 3, 5


class Overlaps:
    """`given` and `is_mentioned` have a row for each document. The topics come worthiest first."""

    def __init__(
        self, topics: Sequence[Topic], matcher: Matcher, given: sparse.csr_array, is_mentioned: sparse.csr_array
    ) -> None:
        self._topics, self._given, self._is_mentioned = topics, given, is_mentioned
        self._code, self._lexicon = matcher.lexicon.language.code, matcher.lexicon
        together, vectors = (given.T @ given).toarray(), matcher.vectors[matcher.usual_form]
        self._sizes, self._cosines = together.diagonal(), vectors @ vectors.T
        # The share of the row's documents that the column's topic has too.
        self._shares = together / np.maximum(self._sizes, 1)[:, None]
        self._words = [[self._lexicon.inflection.phrase_key(word) for word in one.label.split()] for one in topics]

    def tidied(self) -> dict[int, Topic]:
        """The topics that stay, by their places, with the forms of those that they take in."""
        kept = dict(enumerate(self._topics))
        for small, large in self._pairs():
            if small not in kept or large not in kept:
                continue
            if self._are_one(small, large):
                forms = [*kept[large].forms[self._code], *kept.pop(small).forms[self._code]]
                kept[large] = replace(kept[large], forms={self._code: forms})
            elif (idle := self._adding_nothing(small, large)) is not None:
                del kept[idle]
        return kept

    def mistaken_for_others(self) -> np.ndarray:
        """Whether each topic, where it is given unmentioned, mostly lands on documents about another of its kind.

        A name does so, too, if most of its documents lack it: IPython would get all that is about Python.
        """
        together = (self._is_mentioned.T @ self._is_mentioned).toarray()
        counts = together.diagonal()
        are_rivals = (self._cosines > _OF_A_KIND) & (together < _SELDOM_TOGETHER * np.minimum.outer(counts, counts))
        named = self._given.multiply(self._is_mentioned)
        has_a_rival, unmentioned = (named @ sparse.csr_array(are_rivals)) > 0, self._given - named
        is_name, guessed = np.array(list(map(self._is_name, range(len(counts))))), unmentioned.sum(axis=0)
        is_a_guess = is_name & (guessed > named.sum(axis=0))
        return is_a_guess | (unmentioned.multiply(has_a_rival).sum(axis=0) > 0.5 * guessed)

    def _pairs(self) -> Iterator[tuple[int, int]]:
        """Each a smaller topic and a larger one that has much of it, the largest first."""
        order = np.argsort(-self._sizes, kind="stable")
        larger, smaller = np.triu(_ONE_ROOT[1] <= self._shares[np.ix_(order, order)].T, 1).nonzero()
        return zip(order[smaller].tolist(), order[larger].tolist(), strict=True)

    def _are_one(self, small: int, large: int) -> bool:
        """As "artist" and "art" are for a reader, or "illness" and "disease"."""
        if not all(len(self._words[place]) == 1 and not self._is_name(place) for place in (small, large)):
            return False
        (one,), (other,) = self._words[small], self._words[large]
        root, lengths = len(commonprefix([one, other])), sorted([len(one), len(other)])  # noqa: RUF071
        has_one_root = root >= max(3, lengths[0] - 2) and lengths[1] - root <= _LONGEST_ENDING + (root >= _LONG_ROOT)
        is_as_broad = self._shares[large, small] >= _ONE_ROOT[1]
        return (has_one_root and self._reach(small, large, _ONE_ROOT)) or (
            is_as_broad and self._reach(small, large, _ONE_MEANING) and self._are_mentioned_together(small, large)
        )

    def _adding_nothing(self, small: int, large: int) -> int | None:
        for part, whole in ((small, large), (large, small)):
            if set(self._words[part]) < set(self._words[whole]):
                # "Catalog" beside "system catalog", and "PostgreSQL database" beside PostgreSQL.
                least = _WORD_MOSTLY_PART if len(self._words[part]) == 1 else _MOSTLY_PART
                if self._shares[part, whole] >= least and not self._is_name(part) and not self._heads_a_family(part):
                    return part
                is_described = self._is_name(part) and self._topics[whole].label.split()[-1].islower()
                return whole if is_described and self._reach(whole, part, _NAME_WITH_ITS_KIND) else None
        # As with the phrases of a passage that some documents repeat.
        is_twin = self._shares[large, small] >= _SAME_DOCUMENTS and not self._is_name(max(small, large))
        return max(small, large) if is_twin else None

    def _heads_a_family(self, place: int) -> bool:
        """As "text search" does, with "text search parser" and "text search dictionary"."""
        words = self._words[place]
        return len(words) > 1 and sum(other[: len(words)] == words != other for other in self._words) > 1

    def _are_mentioned_together(self, one: int, other: int) -> bool:
        """Writers vary their words for one thing. They have less need of both "necklace" and "jewelry"."""
        ones, others = self._is_mentioned[:, [one]], self._is_mentioned[:, [other]]
        return bool(ones.multiply(others).sum() >= _SELDOM_TOGETHER * min(ones.sum(), others.sum()))

    def _reach(self, small: int, large: int, least: tuple[float, float]) -> bool:
        return bool(self._cosines[small, large] >= least[0] and self._shares[small, large] >= least[1])

    def _is_name(self, place: int) -> bool:
        label = self._topics[place].label
        is_ordinary = label.lower() in self._lexicon.inflection.ordinary_words
        return not (label.islower() or (is_ordinary and not label.isupper()))
