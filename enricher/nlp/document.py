"""The analysed document that every ranking method reads."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from enricher.nlp.lexicon import Lexicon
from enricher.nlp.words import ENDS_SENTENCE, TRAIT_RECORD, Word
from enricher.profile.profile import Profile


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
        records = np.frombuffer(b"".join([word.traits for word in words]), TRAIT_RECORD)
        # A row for each word, with the columns that `words.py` names.
        self.traits = records["traits"]
        self.stem_hashes = records["stem_hash"]
        ends = self.traits[:, ENDS_SENTENCE].astype(np.intp)
        ends[1:] &= ~ends[:-1]
        self.sentence_of = ends.cumsum() - ends
        # Each word's `Role` in the phrase grammar. `pipeline.analyse` sets them.
        self.roles = ""
        # The extractor sets these: the collection's `Profile`, and the protected phrases by their key.
        self.profile: Profile | None = None
        self.protected: dict[str, Protected] = {}
        # The keys of the terms that `terms.py` kept whole.
        self.terms: set[str] = set()

    @cached_property
    def stems(self) -> list[str]:
        return [word.stem for word in self.words]

    @cached_property
    def counts(self) -> Counter[str]:
        """How often each word occurs, by its lower case."""
        return Counter([word.lower for word in self.words])

    def is_ordinary(self, index: int) -> bool:
        """Whether a dictionary has the word in lower case, as it has "bank" and "bill" but not "England"."""
        return self.words[index].lower in self.lexicon.inflection.ordinary_words

    def vectors_of(self, indices: Iterable[int]) -> np.ndarray:
        """The unit vectors of the words at these indices."""
        words = self.words
        return self.lexicon.vectors.gather([words[index].vector for index in indices])

    def text_of(self, start: int, end: int) -> str:
        text = ""
        for word in self.words[start:end]:
            text += word.text
            if word.space:
                text += " "
        return text.rstrip()


def by_lexicon(documents: Iterable[Document]) -> dict[Lexicon, list[int]]:
    """The indices of the documents in each language."""
    indices = defaultdict(list)
    for index, document in enumerate(documents):
        indices[document.lexicon].append(index)
    return indices
