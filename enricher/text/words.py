"""What can be said of a word without its context."""

import re
from collections.abc import Callable, Mapping, Set
from dataclasses import dataclass
from struct import Struct

import Stemmer

from enricher.text.languages import NAMES_IN_S, Language
from enricher.text.plain_words import ASIDES, GENERIC, PADDING

# Columns of `Document.traits`.
TRAIT_COUNT = 13
IS_WORD, IS_CONTENT, ENDS_SENTENCE, ZIPF, CAPITAL, ACRONYM, HAS_DIGIT, HYPHEN, LETTERS = range(9)
IS_SPECIFIC, IS_PLURAL, CUE, IS_VERB_LIKE = range(9, TRAIT_COUNT)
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
_NUMBER = re.compile(r"[\d.,/-]+(?:st|nd|rd|th|s|er?|ème)?\+?")
_MEASURE = re.compile(r"[\d.,]+(?:-[a-z]+)+")
_ACRONYM = re.compile(r"(?:[A-Z][.&/\d-]*){2,}s?")
# A word that is so much commoner than its supposed singular is no plural: Texas, Athens.
_PLURAL_LEAD = 1.3


@dataclass(slots=True, eq=False)
class Word:
    text: str
    space: bool
    lower: str
    singular: str
    # Equal for variants in case, number and hyphenation.
    key: str
    stem: str
    # What the spelling alone says of its role: w word, a acronym, h hyphenated, s stop word, p padding, d aside,
    # or one of a grammar's letters.
    kind: str
    # How common it is in the language: log10 of its count in a billion words, or 0.
    zipf: float
    traits: bytes
    # The lexicon adds these: what the tagger keeps of it, and its row among the word vectors or a vector of its own.
    embedding: bytes = b""
    vector: int | bytes = 0


class Morphology:
    def __init__(self, language: Language, zipf: Mapping[str, float], stop_words: Set[str]) -> None:
        self._language = language
        self._zipf = zipf.get
        self._stop_words = stop_words
        self._generic, padding, self._asides = (
            frozenset(words.get(language.code, "").split()) for words in (GENERIC, PADDING, ASIDES)
        )
        self._listed_kinds = (
            dict.fromkeys(stop_words, "s") | dict.fromkeys(padding, "p") | dict.fromkeys(language.linkers, "L")
        )
        self._stem: Callable[[str], str] = Stemmer.Stemmer(language.stemmer, 0).stemWord if language.stemmer else str

    def describe(self, text: str, space: bool) -> Word:
        lower = text if text.islower() else text.lower()
        singular = self._singular(text, lower) if lower[-1] in "sxnaeth" else lower
        is_plain = text.isalpha()
        kind = self._kind(text, lower, singular) if is_plain else self._kind_with_symbols(text, lower, singular)
        is_content = kind in "wahpdA"
        if "-" in lower:
            zipf = max(min(self._zipf(part, 0) for part in lower.split("-")) - 1, 0)
        else:
            zipf = self._zipf(lower, 0)
        key = singular if is_plain or not is_content or text[0] == "." else singular.replace("-", "").replace(".", "")
        stem = key if kind == "a" or text in NAMES_IN_S else self._stem(key)
        traits = _PACK_TRAITS(
            kind != ".",
            is_content,
            kind == "." and text[0] in ".!?。",
            zipf,
            text[0].isupper(),
            kind == "a",
            not is_plain and _DIGIT.search(text) is not None,
            "-" in text,
            len(text),
            kind in "wahA" and singular not in self._generic and (len(text) > 1 or text.isupper()),
            singular != lower,
            _CUE_OF.get(lower, 0),
            self._is_mostly_a_verb(lower),
        )
        # Where inflection is too rich for a few rules, the stem tells variants apart instead.
        return Word(
            text, space, lower, singular, key if self._language.plural_endings else stem, stem, kind, zipf, traits
        )

    def form_to_tag(self, text: str) -> str:
        """The English model never saw a hyphenated word whole, so its last part stands in for it."""
        if "-" not in text or self._language.code != "en":
            return text
        last = text.rpartition("-")[2]
        return last if len(last) > 2 and last.isalpha() and last.lower() not in self._stop_words else text

    def _kind(self, text: str, lower: str, singular: str) -> str:
        if text != lower and _ACRONYM.fullmatch(text) and lower not in ("the", "and", "not", "or", "of", "de"):
            return "a"
        # A run of Chinese or Japanese in a European text is a clause, not a word.
        if text[0] >= "\u2e80" and self._language.stemmer:
            return "."
        if singular in self._asides:
            return "d"
        if text.endswith("less") and len(text) > 7 and text == lower:
            return self._listed_kinds.get(lower, "A")
        return self._listed_kinds.get(lower) or ("h" if "-" in text else "w")

    def _kind_with_symbols(self, text: str, lower: str, singular: str) -> str:
        if not any(map(str.isalnum, text)):
            return "."
        if _NUMBER.fullmatch(lower):
            return "#"
        if lower == "'s":
            return "S"
        if (lower[-1] == "." and lower[:-1] in self._language.abbreviations) or lower in ("e.g.", "i.e."):
            return "s"
        return "A" if _MEASURE.fullmatch(text) else self._kind(text, lower, singular)

    def _is_mostly_a_verb(self, lower: str) -> bool:
        """By the frequencies of a form that only the verb has, and of one that a noun has too."""
        zipf = self._zipf
        if self._language.code == "en":
            return zipf(lower.removesuffix("s").removesuffix("e") + "ed", 0) > zipf(lower, 0)
        return self._language.code == "fr" and lower[-1] == "e" and zipf(lower + "nt", 0) > zipf(lower + "s", 0)

    def _singular(self, text: str, lower: str) -> str:
        language = self._language
        front, hyphen, last = lower.rpartition("-")
        if last in language.irregular_plurals:
            return front + hyphen + language.irregular_plurals[last]
        if text[-1] not in "sx" or "." in last or last in language.not_plurals or text in NAMES_IN_S:
            return lower
        if len(text) > 2 and text[-1] == "s" and text[:-1].isupper():
            return lower[:-1]
        if len(last) < 4 or last.endswith(("ss", "sis", "ous", "pus", "tus", "rus", "sus")) or last in self._stop_words:
            return lower
        best, best_zipf = last, self._zipf(last, 0) - _PLURAL_LEAD
        for plural, one in language.plural_endings:
            if last.endswith(plural) and (zipf := self._zipf(form := last.removesuffix(plural) + one, 0)) > best_zipf:
                best, best_zipf = form, zipf
        return front + hyphen + best
