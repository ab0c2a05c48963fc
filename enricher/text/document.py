"""The analysed document that every ranking method reads."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from enricher.text.casing import restore_case
from enricher.text.languages import Language
from enricher.text.lexicon import ENDS_SENTENCE, TRAITS, Lexicon, Word
from enricher.text.roles import assign_roles
from enricher.text.tagger import CLASSES

_LONGEST_TITLE = 40
_CLASS_LETTERS = np.frombuffer(CLASSES.encode(), np.uint8)


@dataclass(eq=False)
class Document:
    lexicon: Lexicon
    # Words and punctuation. Every block ends with a full stop, added if need be.
    words: list[Word]
    # Each word's probability of each of the tagger's classes.
    probabilities: np.ndarray
    # How many of the first words are the title; 0 if there is none.
    title_length: int = 0
    # How the words whose case was restored had been written.
    written: dict[str, str] | None = None

    @property
    def language(self) -> Language:
        return self.lexicon.language

    @cached_property
    def tags(self) -> str:
        """The tagger's class of each word, as one letter."""
        return _CLASS_LETTERS[self.probabilities.argmax(axis=1)].tobytes().decode()

    @cached_property
    def roles(self) -> str:
        """Each word's role in the phrase grammar, as one letter."""
        return assign_roles(self)

    @cached_property
    def traits(self) -> np.ndarray:
        """A row for each word, with the columns of `TRAITS`."""
        return np.frombuffer(b"".join([word.traits for word in self.words]), np.float32).reshape(-1, len(TRAITS))

    @cached_property
    def sentence_of(self) -> np.ndarray:
        """The number of each word's sentence."""
        ends = self.traits[:, ENDS_SENTENCE].astype(np.intp)
        ends[1:] &= ~ends[:-1]
        return ends.cumsum() - ends

    def vectors_of(self, places: Sequence[int]) -> np.ndarray:
        """The unit vectors of the words at these places."""
        words = self.words
        joined = b"".join([words[place].vector for place in places])
        return np.frombuffer(joined, np.float32).reshape(-1, self.lexicon.vectors.matrix.shape[1])

    def text_of(self, start: int, end: int) -> str:
        return "".join([word.text + " " * word.space for word in self.words[start:end]]).rstrip()


def analyse(blocks: Sequence[str], lexicon: Lexicon) -> Document:
    """Split and tag blocks of plain text. A short first block that is not a sentence is the title."""
    blocks, written = restore_case(list(blocks), lexicon.usual_form)
    *split, full_stop = lexicon.words([*blocks, "."])
    words: list[Word] = []
    title_length = 0
    for block, block_words in zip(blocks, split, strict=True):
        if not words and len(blocks) > 1 and len(block_words) <= _LONGEST_TITLE and not block.endswith("."):
            title_length = len(block_words)
        words += block_words
        if not re.search(r"(?<![A-Z])[.!?。]$", block[-2:]) or block_words[-1].kind != ".":
            words += full_stop
    words = words or full_stop
    return Document(lexicon, words, lexicon.tagger.tag(words), title_length, written)
