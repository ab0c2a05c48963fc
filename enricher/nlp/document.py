"""The analysed document that every ranking method reads."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import islice
from typing import NamedTuple

import numpy as np

from enricher.nlp.dehyphenation import mend_hyphens
from enricher.nlp.lexicon import Lexicon
from enricher.nlp.roles import assign_roles
from enricher.nlp.truecasing import restore_case
from enricher.nlp.words import ENDS_SENTENCE, TRAIT_COUNT, Kind, Word
from enricher.profile.profile import Profile

_LONGEST_TITLE = 40


class Protected(NamedTuple):
    label: str
    spans: list[tuple[int, int]]


class Document:
    def __init__(
        self, lexicon: Lexicon, words: list[Word], probabilities: np.ndarray, title_length: int, written: dict[str, str]
    ) -> None:
        self.lexicon = lexicon
        self.language = lexicon.language
        # Words and punctuation. Every block ends with a full stop, added if need be.
        self.words = words
        # How many of the first words are the title; 0 if there is none.
        self.title_length = title_length
        # How the words whose case was restored had been written.
        self.written = written
        self.keys = [word.key for word in words]
        # Each word's probability of each `Tag`, and the likeliest.
        self.probabilities = probabilities
        self.tags = probabilities.argmax(axis=1)
        # A row for each word, with the columns that `words.py` names.
        self.traits = np.frombuffer(b"".join([word.traits for word in words]), np.float32).reshape(-1, TRAIT_COUNT)
        ends = self.traits[:, ENDS_SENTENCE].astype(np.intp)
        ends[1:] &= ~ends[:-1]
        self.sentence_of = ends.cumsum() - ends
        # Each word's `Role` in the phrase grammar.
        self.roles = assign_roles(self)
        # The extractor sets these: the collection's `Profile`, and the protected phrases by their key.
        self.profile: Profile | None = None
        self.protected: dict[str, Protected] = {}

    @cached_property
    def counts(self) -> Counter[str]:
        """How often each word occurs, by its lower case."""
        return Counter([word.lower for word in self.words])

    def is_ordinary(self, place: int) -> bool:
        """Whether a dictionary has the word in lower case, as it has "bank" and "bill" but not "England"."""
        return self.words[place].lower in self.lexicon.inflection.ordinary_words

    def vectors_of(self, places: Iterable[int]) -> np.ndarray:
        """The unit vectors of the words at these places."""
        words = self.words
        return self.lexicon.vectors.gather([words[place].vector for place in places])

    def text_of(self, start: int, end: int) -> str:
        return "".join([word.text + " " * word.space for word in self.words[start:end]]).rstrip()


def analyse(documents: Sequence[Sequence[str]], lexicon: Lexicon) -> list[Document]:
    """Split and tag documents, each given as blocks of plain text."""
    restored = [restore_case(mend_hyphens(blocks, lexicon.zipf), lexicon.usual_form) for blocks in documents]
    full_stop, *split = lexicon.words([".", *(block for blocks, _ in restored for block in blocks)])
    remaining = iter(split)
    joined = [_join(blocks, list(islice(remaining, len(blocks))), full_stop) for blocks, _ in restored]
    tagged = [lexicon.tagger.tag(words) for words, _ in joined]
    return [
        Document(lexicon, words, probabilities, title_length, written)
        for (words, title_length), probabilities, (_, written) in zip(joined, tagged, restored, strict=True)
    ]


def _join(blocks: list[str], split: list[list[Word]], full_stop: list[Word]) -> tuple[list[Word], int]:
    """Return all the words, and how many are the title: a short first block that is not a sentence."""
    words: list[Word] = []
    for block, block_words in zip(blocks, split, strict=True):
        words += block_words
        if block_words[-1].kind != Kind.PUNCTUATION or block[-1] not in ".!?。":
            words += full_stop
    has_title = len(blocks) > 1 and len(split[0]) <= _LONGEST_TITLE and not blocks[0].endswith(".")
    return words or full_stop, len(split[0]) if has_title else 0
