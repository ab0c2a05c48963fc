"""A word, with all that can be said of it without its context."""

from dataclasses import dataclass
from struct import Struct
from typing import Final

import numpy as np


class Kind:
    """What a word's spelling alone says of its role."""

    PLAIN: Final = 0
    ACRONYM: Final = 1
    HYPHENATED: Final = 2
    # An adjective by its form: "wireless", "12-inch".
    MODIFIER: Final = 3
    # These three are on a language's stoplists.
    FILLER: Final = 4
    DATE_OR_AMOUNT: Final = 5
    UNIT: Final = 6
    # "socket.io", which may be a product or only an address.
    DOMAIN: Final = 7
    STOP: Final = 8
    LINKER: Final = 9
    POSSESSIVE: Final = 10
    NUMBER: Final = 11
    PUNCTUATION: Final = 12


KINDS = range(Kind.PUNCTUATION + 1)
FUNCTION_WORDS = frozenset([Kind.STOP, Kind.LINKER, Kind.POSSESSIVE])
NON_WORDS = frozenset([Kind.NUMBER, Kind.PUNCTUATION])

# Columns of `Document.traits`.
TRAIT_COUNT = 14
IS_WORD, IS_CONTENT, ENDS_SENTENCE, ZIPF, CAPITAL, ACRONYM, HAS_DIGIT, HYPHEN, LETTERS = range(9)
IS_SPECIFIC, IS_PLURAL, CUE, IS_VERB_LIKE, KIND = range(9, TRAIT_COUNT)
# `Word.traits` holds them and the hash of the stem, so that a text's words become arrays by one join.
TRAIT_RECORD = np.dtype([("traits", np.float32, TRAIT_COUNT), ("stem_hash", np.int64)])
pack_traits = Struct(f"={TRAIT_COUNT}fq").pack
# Neighbours that hint at a phrase's weight: a list, a bracket, a quotation, a first mention, a back reference.
CUES = (
    "",
    ", and or et ou und oder y e 、 和",
    "(",
    '"',
    "a an un une",
    "this these our their its cet cette ce ces notre nos",
)


@dataclass(slots=True, eq=False)
class Word:
    text: str
    space: bool
    lower: str
    singular: str
    # Equal for variants in case, number, hyphenation and national spelling.
    key: str
    stem: str
    # The stem, with a mark before it for a function word, so that "us" is no mention of the US.
    topic_stem: str
    # A `Kind`.
    kind: int
    # How common it is in the language: log10 of its count in a billion words, or 0.
    zipf: float
    traits: bytes
    # The lexicon adds these: what the tagger keeps of it, and its row among the word vectors or a vector of its own.
    embedding: bytes = b""
    vector: int | bytes = 0

    def with_space(self, space: bool) -> "Word":
        spelling = self.lower, self.singular, self.key, self.stem, self.topic_stem
        return Word(self.text, space, *spelling, self.kind, self.zipf, self.traits, b"", self.vector)
