"""Gather a collection's phrases into concepts: one entry for "fridge" and "refrigerator", none for half a name."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from os.path import commonprefix

import numpy as np

from enricher.nlp.vectors import normalise
from enricher.topics.learning.ridge import PseudoLabels, Sample, own_words_of
from enricher.topics.matching import Matcher

# Cosines between two words, and between the other words of their documents.
_SAME_MEANING, _RELATED_MEANING, _SAME_ROOT = 0.8, 0.6, 0.5
_ONE_FAMILY, _AGENT_OR_ACT = 0.72, re.compile(r"(?:e|er|or|ing|ion|ery)$")
_SAME_CONTEXT, _NEAR_CONTEXT = 0.25, 0.12
_PEOPLE_OF_A_PLACE = re.compile(r"(?:an|i|ese|ish)s?$")
_COORDINATORS = frozenset([" and", " or", " vs", " vs.", "vs", "versus", " et", " ou", " und", " oder", " y", " o"])
_COMPARED_STEMS = 5000


class Synonyms:
    """For phrases that are the topics of a matcher, each with one form."""

    def __init__(self, matcher: Matcher, sample: Sample, hints: PseudoLabels) -> None:
        self._lexicon = matcher.lexicon
        self._labels = matcher.texts
        self._words = list(map(self._lexicon.bare_words, self._labels))
        chances = hints.chances.multiply(hints.is_mentioned).tocsr()
        words = sample.words[:, :_COMPARED_STEMS]
        contexts = (chances.T @ words).toarray() / (chances.sum(axis=0)[:, None] + 1e-6) - words.mean(axis=0)
        contexts[own_words_of(sample, matcher, np.arange(len(self._labels)))[:_COMPARED_STEMS].T.nonzero()] = 0
        self._contexts = normalise(contexts)
        self._contrasts = Counter(
            frozenset([one.stems[at - 1], one.stems[at + 1]])
            for one in sample.readings
            for at, stem in enumerate(one.stems[:-1])
            if stem in _COORDINATORS
        )

    def groups(self, places: Sequence[int], same_as: Mapping[int, int]) -> list[list[int]]:
        """Each phrase joins the first that means the same, and only that one, so that no chain drifts away.

        `same_as` has the pairs that are already known, such as acronyms. A group starts with its label.
        """
        groups: dict[int, list[int]] = {}
        by_frame: dict[tuple[str, ...], list[int]] = defaultdict(list)
        group_of: dict[int, list[int]] = {}
        for place in (place for place in places if place not in same_as):
            frames = list(self._frames(place))
            rivals = sorted({other for frame in frames for other in by_frame[frame]})
            near = np.array(rivals, np.intp)[self._contexts[rivals] @ self._contexts[place] > _NEAR_CONTEXT].tolist()
            by_stems = by_frame[frames[0]]
            first = next((other for other in [*by_stems, *near] if self._are_one(other, place)), None)
            group_of[place] = groups.setdefault(place, []) if first is None else groups[first]
            group_of[place].append(place)
            for frame in frames if first is None else ():
                by_frame[frame].append(place)
        for short, full in same_as.items():
            group_of.get(same_as.get(full, full), []).append(short)
        return [sorted(group, key=lambda place: self._is_people(place, group)) for group in groups.values()]

    def _frames(self, place: int) -> Iterator[tuple[str, ...]]:
        """Its stems, and then those with each in turn left open. Synonyms differ in one word."""
        stems = [word.stem for word in self._words[place]]
        yield ("".join(stems),)
        yield from ((*stems[:at], "", *stems[at + 1 :]) for at in range(len(stems)))

    def _are_one(self, first: int, second: int) -> bool:
        ones, others = self._words[first], self._words[second]
        differing = [pair for pair in zip(ones, others, strict=False) if pair[0].key != pair[1].key]
        if len(ones) != len(others) or not differing:
            return True
        short, long = sorted(
            max(differing, key=lambda pair: pair[0].stem != pair[1].stem), key=lambda word: len(word.key)
        )
        vectors = self._lexicon.vectors
        found = [vectors.find(word.lower, word.singular) for word in (short, long)]
        meaning = float(np.prod(vectors.gather(found), axis=0).sum())
        context = float(self._contexts[first] @ self._contexts[second])
        if short.stem != long.stem and self._lexicon.inflection.singular(long.lower) == short.lower:
            # Rails, which a text also writes as "rails"; but not Windows and a window.
            return context > 2 * _SAME_CONTEXT
        if short.stem == long.stem:
            # "Animal" and "animation" share only their stem.
            return meaning > _SAME_ROOT or context > 2 * _SAME_CONTEXT
        if self._contrasts[frozenset([short.stem, long.stem])] > 2 or any(map(str.isdigit, short.key + long.key)):
            return False
        if self._is_clipping(short.text, long.text) or _name_one_people(short.text, long.text):
            return meaning > _RELATED_MEANING and context > _SAME_CONTEXT
        if _AGENT_OR_ACT.sub("", short.lower) == _AGENT_OR_ACT.sub("", long.lower):
            return meaning > _ONE_FAMILY and context > _SAME_CONTEXT
        # An unknown word's vector is that of its pieces, and names of a kind lie close: neither is proof.
        is_judged = all(type(row) is int for row in found) and (short.text.islower() or long.text.islower())
        is_a_kind_of = long.key.endswith(short.key) and len(long.key) - len(short.key) > 1 and meaning < 0.9
        return (
            is_judged
            and not is_a_kind_of
            and meaning > _SAME_MEANING
            and context + meaning > _SAME_CONTEXT + _SAME_MEANING + 0.03
        )

    def _is_clipping(self, short: str, long: str) -> bool:
        """As "config" is of "configuration" and Postgres of PostgreSQL, but not Java of JavaScript."""
        rest = long.lower().removeprefix(short.lower()).lstrip(".")
        if rest == long.lower() or len(short) < 3 or len(rest) < 2:
            return False
        is_a_word = short.islower() and short in self._lexicon.inflection.ordinary_words
        return (len(rest) == 2 and not short.islower()) or not (
            is_a_word or rest in self._lexicon.zipf or not long[-len(rest) :].islower()
        )

    def _is_people(self, place: int, group: list[int]) -> bool:
        """The Israelis are filed under Israel."""
        label = self._labels[place]
        is_of_people = re.search(r"(?:ans|is|ian|ese|ish|i)$", label) is not None
        return is_of_people and any(_name_one_people(self._labels[other], label) for other in group if other != place)


def _name_one_people(one: str, other: str) -> bool:
    is_alike = len(commonprefix([one, other])) >= max(min(len(one), len(other)) - 2, 4)  # noqa: RUF071
    return is_alike and one.istitle() and other.istitle() and any(map(_PEOPLE_OF_A_PLACE.search, (one, other)))
