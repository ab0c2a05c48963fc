"""Group a collection's terms by concept, where the scheme does not know that they mean the same."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from os.path import commonprefix

import numpy as np

from enricher.nlp.vectors import normalise
from enricher.nlp.words import Word
from enricher.topics.learning.candidates import Candidates
from enricher.topics.learning.ridge import label_stems_of

# Cosines between two words' vectors.
_SAME_MEANING = 0.8
_SAME_FAMILY = 0.72
_RELATED_MEANING = 0.6
_SAME_ROOT = 0.5
# Cosines between the other words of their documents.
_SAME_CONTEXT = 0.25
_NEAR_CONTEXT = 0.12
_AGENT_OR_ACT = re.compile(r"(?:e|er|or|ing|ion|ery)$")
_DEMONYM = re.compile(r"(?:an|i|ese|ish)s?$")
_COORDINATORS = frozenset([" and", " or", " vs", " vs.", "vs", "versus", " et", " ou", " und", " oder", " y", " o"])
_COMPARED_STEMS = 5000


class Synonyms:
    def __init__(self, candidates: Candidates) -> None:
        self._lexicon = candidates.corpus.lexicon
        self._labels = [phrase.label for phrase in candidates.terms.values()]
        self._words = [candidates.corpus.label_words.of(label) for label in self._labels]
        contexts = _contexts(candidates)
        self._context_cosines = contexts @ contexts.T
        vectors = candidates.matcher.vectors[: len(self._labels)]
        self._are_near = (self._context_cosines > _NEAR_CONTEXT) & (vectors @ vectors.T > _SAME_ROOT)
        # Words that a text joins by "and" or "or" are two things.
        self._contrasts: Counter[frozenset[str]] = Counter()
        for document in candidates.sample.documents:
            stems = document.stems
            for position, stem in enumerate(stems[:-1]):
                if stem in _COORDINATORS:
                    self._contrasts[frozenset([stems[position - 1], stems[position + 1]])] += 1

    def groups(self, terms: Sequence[int], same_as: Mapping[int, int]) -> list[list[int]]:
        """Each term joins the first that means the same, and only that one, so that no chain drifts away.

        `same_as` has the pairs that are already known, such as acronyms. A group starts with its label.
        """
        groups: list[list[int]] = []
        group_of: dict[int, list[int]] = {}
        by_pattern: dict[tuple[str, ...], list[int]] = defaultdict(list)
        for term in terms:
            if term in same_as:
                continue
            patterns = list(self._patterns(term))
            rivals = set().union(*(by_pattern[pattern] for pattern in patterns))
            near = [other for other in self._are_near[term].nonzero()[0].tolist() if other in rivals]
            first = next((other for other in [*by_pattern[patterns[0]], *near] if self._are_one(other, term)), None)
            if first is None:
                groups.append([])
                for pattern in patterns:
                    by_pattern[pattern].append(term)
            group_of[term] = groups[-1] if first is None else group_of[first]
            group_of[term].append(term)
        for short, full in same_as.items():
            group_of.get(same_as.get(full, full), []).append(short)
        return [sorted(sorted(group), key=lambda term: self._is_demonym(term, group)) for group in groups]

    def _patterns(self, term: int) -> Iterator[tuple[str, ...]]:
        """Its stems, and then those with each in turn left open. Synonyms differ in one word."""
        stems = [word.stem for word in self._words[term]]
        yield ("".join(stems),)
        for position in range(len(stems)):
            yield (*stems[:position], "", *stems[position + 1 :])

    def _are_one(self, first: int, second: int) -> bool:
        ones = self._words[first]
        others = self._words[second]
        differing = [pair for pair in zip(ones, others, strict=False) if pair[0].key != pair[1].key]
        if len(ones) != len(others) or not differing:
            return True
        pair = max(differing, key=lambda pair: pair[0].stem != pair[1].stem)
        short, long = sorted(pair, key=lambda word: len(word.key))
        return self._are_synonyms(short, long, float(self._context_cosines[first, second]))

    def _are_synonyms(self, short: Word, long: Word, context: float) -> bool:
        vectors = self._lexicon.vectors
        found = [vectors.find(word.lower, word.singular) for word in (short, long)]
        meaning = float(np.prod(vectors.gather(found), axis=0).sum())
        if short.stem == long.stem:
            # "Animal" and "animation" share only their stem.
            return meaning > _SAME_ROOT or context > 2 * _SAME_CONTEXT
        if self._lexicon.inflection.singular(long.lower) == short.lower:
            # Rails, which a text also writes as "rails"; but not Windows and a window.
            return context > 2 * _SAME_CONTEXT
        are_contrasted = self._contrasts[frozenset([short.stem, long.stem])] > 2
        if are_contrasted or any(map(str.isdigit, short.key + long.key)) or context <= _SAME_CONTEXT:
            return False
        if self._is_clipping(short.text, long.text) or _name_one_people(short.text, long.text):
            return meaning > _RELATED_MEANING
        if _AGENT_OR_ACT.sub("", short.lower) == _AGENT_OR_ACT.sub("", long.lower):
            return meaning > _SAME_FAMILY
        # An unknown word's vector is that of its pieces, and names of a kind lie close: neither is proof.
        are_known = all(isinstance(row, int) for row in found)
        are_names = not short.text.islower() and not long.text.islower()
        is_a_kind_of = long.key.endswith(short.key) and len(long.key) - len(short.key) > 1 and meaning < 0.9
        return are_known and not are_names and not is_a_kind_of and meaning > _SAME_MEANING

    def _is_clipping(self, short: str, long: str) -> bool:
        """As "config" is of "configuration" and Postgres of PostgreSQL, but not Java of JavaScript."""
        rest = long.lower().removeprefix(short.lower()).lstrip(".")
        if rest == long.lower() or len(short) < 3 or len(rest) < 2:
            return False
        if len(rest) == 2 and not short.islower():
            return True
        is_a_word = short.islower() and short in self._lexicon.inflection.ordinary_words
        is_a_compound = rest in self._lexicon.zipf or not long[-len(rest) :].islower()
        return not is_a_word and not is_a_compound

    def _is_demonym(self, term: int, group: list[int]) -> bool:
        """The Israelis are filed under Israel."""
        label = self._labels[term]
        others = [self._labels[other] for other in group if other != term]
        return bool(_DEMONYM.search(label)) and any(_name_one_people(other, label) for other in others)


def _contexts(candidates: Candidates) -> np.ndarray:
    """For each term, a unit vector of how its documents' other words differ from the collection's."""
    terms = np.arange(len(candidates.terms))
    weights = candidates.labels.probabilities.multiply(candidates.labels.is_mentioned).tocsr()[:, terms]
    tfidf = candidates.sample.tfidf[:, :_COMPARED_STEMS]
    contexts = (weights.T @ tfidf).toarray() / (weights.sum(axis=0)[:, None] + 1e-6) - tfidf.mean(axis=0)
    contexts[label_stems_of(candidates.sample, candidates.matcher, terms)[:_COMPARED_STEMS].T.nonzero()] = 0
    return normalise(contexts)


def _name_one_people(one: str, other: str) -> bool:
    is_alike = len(commonprefix([one, other])) >= max(min(len(one), len(other)) - 2, 4)  # noqa: RUF071
    return is_alike and one.istitle() and other.istitle() and any(map(_DEMONYM.search, (one, other)))
