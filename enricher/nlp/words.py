"""What can be said of a word without its context."""

import re
from collections.abc import Callable, Mapping, Set
from dataclasses import dataclass
from struct import Struct
from typing import Final

import Stemmer

from enricher.nlp.inflection import Inflection
from enricher.nlp.lang.shared import UNIT_SYMBOLS
from enricher.nlp.tokeniser import DOMAIN, GENDER_MARK


class Kind:
    """What a word's spelling alone says of its role."""

    PLAIN: Final = 0
    ACRONYM: Final = 1
    HYPHENATED: Final = 2
    # An adjective by its form: "wireless", "12-inch".
    MODIFIER: Final = 3
    # These three are listed in `plain_words.py`, or are a unit there.
    PADDING: Final = 4
    ASIDE: Final = 5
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
_CONTENT = frozenset(KINDS) - FUNCTION_WORDS - NON_WORDS
_MAY_BE_SPECIFIC = _CONTENT - {Kind.PADDING, Kind.ASIDE}

# Columns of `Document.traits`.
TRAIT_COUNT = 14
IS_WORD, IS_CONTENT, ENDS_SENTENCE, ZIPF, CAPITAL, ACRONYM, HAS_DIGIT, HYPHEN, LETTERS = range(9)
IS_SPECIFIC, IS_PLURAL, CUE, IS_VERB_LIKE, KIND = range(9, TRAIT_COUNT)
# Neighbours that hint at a phrase's weight: a list, a bracket, a quotation, a first mention, a back reference.
CUES = (
    "",
    ", and or et ou und oder y e 、 和",
    "(",
    '"',
    "a an un une",
    "this these our their its cet cette ce ces notre nos",
)

_CUE_OF = {word: number for number, words in enumerate(CUES) for word in words.split()}
_PACK_TRAITS = Struct(f"{TRAIT_COUNT}f").pack
_DIGIT = re.compile(r"\d")
_NUMBER = re.compile(r"[\d.,/⁄-]+(?:st|nd|rd|th|s|er?|ème)?\+?")
_MEASURE = re.compile(r"[\d.,]+(?:-[a-z]+)+")
_ACRONYM = re.compile(r"(?:[A-Z][.&/\d-]*){2,}s?")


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


class Morphology:
    def __init__(self, inflection: Inflection, zipf: Mapping[str, float], stop_words: Set[str]) -> None:
        self._inflection = inflection
        self._language = language = inflection.language
        self._zipf = zipf.get
        self._stop_words = stop_words
        self._generic, padding = language.generic_words, language.filler_adjectives
        self._asides, self._units = language.date_and_amount_words, language.units | UNIT_SYMBOLS
        self._listed_kinds = (
            dict.fromkeys(stop_words, Kind.STOP)
            | dict.fromkeys(padding, Kind.PADDING)
            | dict.fromkeys(language.linkers, Kind.LINKER)
        )
        self._stem: Callable[[str], str] = Stemmer.Stemmer(language.stemmer, 0).stemWord if language.stemmer else str

    def describe(self, text: str, space: bool) -> Word:
        language, lower = self._language, text if text.islower() else text.lower()
        singular = lower if lower in self._stop_words else self._inflection.singular(text)
        is_plain = text.isalpha()
        kind = self._kind(text, lower, singular) if is_plain else self._kind_with_symbols(text, lower, singular)
        is_content = kind in _CONTENT
        if "-" in lower:
            zipf = max(min(self._zipf(part, 0) for part in lower.split("-")) - 1, 0)
        else:
            zipf = self._zipf(lower, 0)
        key = self._inflection.key(text, singular) if is_content else lower
        if is_content and not is_plain and text[0] != ".":
            key = GENDER_MARK.sub("", key).replace(".", "")
        stem = key if kind == Kind.ACRONYM or text in language.names_in_s else self._stem(key)
        traits = _PACK_TRAITS(
            kind != Kind.PUNCTUATION,
            is_content,
            not is_content and text[0] in ".!?。",
            zipf,
            text[0].isupper(),
            kind == Kind.ACRONYM,
            not is_plain and _DIGIT.search(text) is not None,
            "-" in text,
            len(text),
            kind in _MAY_BE_SPECIFIC and singular not in self._generic and (len(text) > 1 or text.isupper()),
            singular != lower or (is_plain and lower[-1] == "s" != key[-1]),
            _CUE_OF.get(lower, 0),
            self._is_mostly_a_verb(lower),
            kind,
        )
        key, topic_stem = stem if language.is_richly_inflected else key, stem if is_content else f" {lower}"
        return Word(text, space, lower, singular, key, stem, topic_stem, kind, zipf, traits)

    def form_to_tag(self, text: str) -> str:
        """The English model never saw a hyphenated word whole, so its last part stands in for it."""
        if text.isalpha():
            return text
        if "-" not in text or self._language.code != "en":
            return GENDER_MARK.sub(lambda mark: mark[0][1:], text)
        last = text.rpartition("-")[2]
        return last if len(last) > 2 and last.isalpha() and last.lower() not in self._stop_words else text

    def _kind(self, text: str, lower: str, singular: str) -> int:
        if text != lower and _ACRONYM.fullmatch(text) and lower not in ("the", "and", "not", "or", "of", "de"):
            return Kind.ACRONYM
        # A run of Chinese or Japanese in a European text is a clause, not a word.
        if text[0] >= "\u2e80" and self._language.stemmer:
            return Kind.PUNCTUATION
        if lower in self._listed_kinds:
            return self._listed_kinds[lower]
        if singular in self._asides:
            return Kind.ASIDE
        if singular in self._units:
            return Kind.UNIT
        if text.endswith("less") and len(text) > 7 and text == lower:
            return Kind.MODIFIER
        return Kind.HYPHENATED if "-" in text else Kind.PLAIN

    def _kind_with_symbols(self, text: str, lower: str, singular: str) -> int:
        if not any(map(str.isalnum, text)):
            return Kind.PUNCTUATION
        if _NUMBER.fullmatch(lower) or (text[0].isdigit() and text.lstrip("0123456789.,/") in self._units):
            return Kind.NUMBER
        if lower == "'s":
            return Kind.POSSESSIVE
        if (lower[-1] == "." and lower[:-1] in self._language.abbreviations) or lower in ("e.g.", "i.e."):
            return Kind.STOP
        if DOMAIN.fullmatch(text):
            return Kind.DOMAIN
        return Kind.MODIFIER if _MEASURE.fullmatch(text) else self._kind(text, lower, singular)

    def _is_mostly_a_verb(self, lower: str) -> bool:
        """By the frequencies of a form that only the verb has, and of one that a noun has too."""
        zipf = self._zipf
        if self._language.code == "en":
            return zipf(lower.removesuffix("s").removesuffix("e") + "ed", 0) > zipf(lower, 0)
        return self._language.code == "fr" and lower[-1] == "e" and zipf(lower + "nt", 0) > zipf(lower + "s", 0)
