"""Describe a word from its spelling and its language's tables."""

import re
from collections.abc import Callable, Mapping, Set

import Stemmer

from enricher.nlp.inflection import Inflection
from enricher.nlp.lang.shared import UNIT_SYMBOLS
from enricher.nlp.tokeniser import is_domain
from enricher.nlp.words import CUES, FUNCTION_WORDS, KINDS, NON_WORDS, Kind, Word, pack_traits

_CONTENT = frozenset(KINDS) - FUNCTION_WORDS - NON_WORDS
_MAY_BE_SPECIFIC = _CONTENT - {Kind.FILLER, Kind.DATE_OR_AMOUNT}
_CUE_OF: dict[str, int] = {}
for _number, _words in enumerate(CUES):
    _CUE_OF.update(dict.fromkeys(_words.split(), _number))
# On the Zipf scale.
_COMMON = 3.0
_NUMBER = re.compile(r"[\d.,/⁄-]+(?:st|nd|rd|th|s|er?|ème)?\+?")
_ACRONYM = re.compile(r"(?:[A-Z][.&/\d-]*){2,}s?")


class Morphology:
    def __init__(self, inflection: Inflection, zipf: Mapping[str, float], stop_words: Set[str]) -> None:
        self._inflection = inflection
        self._language = language = inflection.language
        self._zipf = zipf
        self._stop_words = stop_words
        self._generic = language.generic_words
        self._dates_and_amounts = language.date_and_amount_words
        self._units = language.units | UNIT_SYMBOLS
        self._listed_kinds = (
            dict.fromkeys(stop_words, Kind.STOP)
            | dict.fromkeys(language.filler_adjectives, Kind.FILLER)
            | dict.fromkeys(language.linkers, Kind.LINKER)
        )
        self._stem: Callable[[str], str] = str
        if language.stemmer:
            self._stem = Stemmer.Stemmer(language.stemmer, 0).stemWord

    def describe(self, text: str, space: bool) -> Word:
        language = self._language
        lower = text if text.islower() else text.lower()
        singular = lower if lower in self._stop_words else self._inflection.singular(text)
        # Equal strings become one object, which saves memory and misses of the processor's cache.
        if singular == lower:
            singular = lower
        is_plain = text.isalpha()
        kind = self._kind(text, lower, singular) if is_plain else self._kind_with_symbols(text, lower, singular)
        is_content = kind in _CONTENT
        if "-" in lower:
            zipf = max(min(self._zipf.get(part, 0) for part in lower.split("-")) - 1, 0)
        else:
            zipf = self._zipf.get(lower, 0)
        key = lower
        if is_content:
            key = self._inflection.key(text, singular)
            if not is_plain and text[0] != ".":
                key = self._without_signs(key)
        stem = key if kind == Kind.ACRONYM or text in language.names_in_s else self._stem(key)
        if stem == key:
            stem = key
        traits = pack_traits(
            kind != Kind.PUNCTUATION,
            is_content,
            not is_content and text[0] in ".!?。",
            zipf,
            text[0].isupper(),
            kind == Kind.ACRONYM,
            not is_plain and any(map(str.isdigit, text)),
            "-" in text,
            len(text),
            kind in _MAY_BE_SPECIFIC and singular not in self._generic and (len(text) > 1 or text.isupper()),
            singular != lower or (is_plain and lower[-1] == "s" != key[-1]),
            _CUE_OF.get(lower, 0),
            language.is_mostly_verb(lower, self._zipf),
            kind,
            hash(stem),
        )
        if language.is_richly_inflected:
            key = stem
        topic_stem = stem if is_content else f" {lower}"
        return Word(text, space, lower, singular, key, stem, topic_stem, kind, zipf, traits)

    def _without_signs(self, key: str) -> str:
        if self._language.gender_mark:
            key = self._language.gender_mark.sub("", key)
        return key.replace(".", "")

    def form_to_tag(self, text: str) -> str:
        """The English model never saw a hyphenated word whole, so its last part stands in for it."""
        if text.isalpha():
            return text
        if self._language.gender_mark:
            return self._language.gender_mark.sub(lambda mark: mark[0][1:], text)
        if "-" not in text or not self._language.tags_last_part:
            return text
        last = text.rpartition("-")[2]
        if len(last) > 2 and last.isalpha() and last.lower() not in self._stop_words:
            return last
        return text

    def _kind(self, text: str, lower: str, singular: str) -> int:
        if text != lower and _ACRONYM.fullmatch(text) and lower not in ("the", "and", "not", "or", "of", "de"):
            return Kind.ACRONYM
        # A run of Chinese or Japanese in a European text is a clause, not a word.
        if text[0] >= "\u2e80" and self._language.stemmer:
            return Kind.PUNCTUATION
        if lower in self._listed_kinds:
            return self._listed_kinds[lower]
        if singular in self._dates_and_amounts:
            return Kind.DATE_OR_AMOUNT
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
            return self._listed_kinds.get(lower, Kind.STOP)
        if is_domain(text):
            return Kind.DOMAIN
        # "12-inch", but not "1,3-butadiene".
        number, hyphen, unit = text.partition("-")
        is_measure = hyphen and _NUMBER.fullmatch(number) and unit.islower()
        if is_measure and self._zipf.get(unit.partition("-")[0], 0) > _COMMON:
            return Kind.MODIFIER
        return self._kind(text, lower, singular)
