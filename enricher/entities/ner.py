"""What a named entity recogniser gives for a passage, and how its tokens lie among our words."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, Protocol

import numpy as np

from enricher.nlp.words import Word

# The start and the end, and spaCy's label.
LabelledSpan = tuple[int, int, str]


class NerOutput(NamedTuple):
    # Among the passage's words.
    entities: list[LabelledSpan]
    # For some of those words, a row each: its vector in its context, then its vector out of context.
    vectors_of: Callable[[np.ndarray], np.ndarray] | None = None


class Ner(Protocol):
    def read(self, passages: Sequence[Sequence[Word]]) -> list[NerOutput]:
        """No passage is empty."""


def is_one_token(text: str) -> bool:
    """Whether no tokeniser would split it. From Thai on, a run of letters may be several words."""
    return text.isalpha() and text < "\u0e00"


def among_words(entities: Iterable[LabelledSpan], bounds: list[int]) -> list[LabelledSpan]:
    """`bounds` has each word's first token, and then the end. An entity that splits a word is dropped."""
    word_at = dict(zip(bounds, range(len(bounds)), strict=True))
    whole = []
    for start, end, label in entities:
        if start in word_at and end in word_at:
            whole.append((word_at[start], word_at[end], label))
    return whole
