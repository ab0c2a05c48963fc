"""Find the stretches of a document that could be keyphrases, and group those that are variants of each other."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from enricher.text.document import Document

LONGEST_PHRASE = 6
_RUN = re.compile(r"[NPAGD](?:[NPAGD#]|[LS]T?(?=[NPA]))*")
_RUN_WITH_VERBS = re.compile(r"[NPAV]+")


@dataclass(eq=False)
class Candidates:
    """Phrases in order of first occurrence. The arrays have an entry for each occurrence, in text order."""

    keys: list[str]
    starts: np.ndarray
    ends: np.ndarray
    # The index in `keys` of the phrase that occurs.
    phrase_of: np.ndarray

    def __len__(self) -> int:
        return len(self.keys)

    @cached_property
    def counts(self) -> np.ndarray:
        return np.bincount(self.phrase_of)

    @cached_property
    def first(self) -> np.ndarray:
        """Each phrase's first occurrence."""
        first = np.empty(len(self), np.intp)
        first[self.phrase_of[::-1]] = np.arange(len(self.phrase_of))[::-1]
        return first

    def span(self, phrase: int) -> tuple[int, int]:
        """Where the phrase first occurs."""
        return int(self.starts[self.first[phrase]]), int(self.ends[self.first[phrase]])

    def spans(self, phrase: int) -> list[tuple[int, int]]:
        places = (self.phrase_of == phrase).nonzero()[0]
        return list(zip(self.starts[places].tolist(), self.ends[places].tolist(), strict=True))


def group(document: Document, spans: Iterable[tuple[int, int]]) -> Candidates:
    """Make candidates of spans, which must come in text order."""
    word_keys = [word.key for word in document.words]
    numbers: dict[str, int] = {}
    flat: list[int] = []
    for start, end in spans:
        flat += (start, end, numbers.setdefault("".join(word_keys[start:end]), len(numbers)))
    starts, ends, phrase_of = np.array(flat, np.intp).reshape(-1, 3).T
    return Candidates(list(numbers), starts, ends, phrase_of)


def grammar_spans(document: Document) -> list[tuple[int, int]]:
    """Every stretch that fits the language's grammar, also inside a longer one."""
    language = document.language
    runs = (_RUN if language.word_separator else _RUN_WITH_VERBS).finditer(document.roles)
    return [
        (run.start() + start, run.start() + end) for run in runs for start, end in _fitting(run[0], language.grammar)
    ]


def noun_phrases(document: Document) -> Candidates:
    """The longest stretches of adjectives and nouns: the candidates of the published methods."""
    pattern = "A*[NP]+A*" if document.language.adjectives_follow else "A*[NP]+"
    return group(document, (match.span() for match in re.finditer(pattern, document.roles)))


def _fitting(roles: str, grammar: str) -> tuple[tuple[int, int], ...]:
    # Long runs are lists of words, which do not repeat and would only fill the cache.
    return (_cached_fitting if len(roles) <= 2 * LONGEST_PHRASE else _cached_fitting.__wrapped__)(roles, grammar)


@lru_cache(maxsize=20_000)
def _cached_fitting(roles: str, grammar: str) -> tuple[tuple[int, int], ...]:
    fits = re.compile(grammar).fullmatch
    return tuple(
        (start, end)
        for start in range(len(roles))
        for end in range(start + 1, min(start + LONGEST_PHRASE, len(roles)) + 1)
        if fits(roles[start:end])
    )
