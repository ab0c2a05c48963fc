"""Whether two labels are one thing written in two ways: by spelling, by clipping or by initials."""

import re
from collections.abc import Sequence
from functools import lru_cache

from enricher import models
from enricher.nlp.folding import fold
from enricher.nlp.vectors import normalise

# Letters that spellings and transliterations swap, each with the one that stands for them.
_LIKE_SOUNDS = [
    ("ph", "f"),
    ("(?<=[aeiou])gh", "g"),
    ("c(?![ehiy])|q", "k"),
    ("z", "s"),
    (r"(\D)\1+", r"\1"),
]
_INNER_VOWELS = re.compile("(?<=.)[aeiouy]+(?=.)")
# Cosines between two words' vectors.
_SAME_WORD = 0.7
_CLIPPED = 0.62
_SPELT_OUT = 0.3
# A word that the vectors lack needs so many letters for a likeness to mean anything.
_TELLING_LETTERS = 5
# The Zipf frequency of a word that most readers know.
_COMMON = 3.0
# What makes another word of a stem, as in "artist", "banking" and "sexuality". Most are just short.
_SUFFIX = re.compile(r".{1,3}|.?(?:ing|ic|ical|ism|ist|ment|ness|able|ability|[ae]nce|u?ality|i[sz]ation|ation)")


@lru_cache(maxsize=10_000)
def _by_sound(word: str) -> str:
    word = fold(word).removesuffix("e")
    for pattern, letter in _LIKE_SOUNDS:
        word = re.sub(pattern, letter, word)
    return word


@lru_cache(maxsize=10_000)
def _consonants(word: str) -> str:
    """With the first and the last letter, which tell "Israel" from "Israeli"."""
    return _INNER_VOWELS.sub("", _by_sound(word))


class Variants:
    """It compares words in the singular and in lower case."""

    def __init__(self, language: str) -> None:
        if language in models.installed_languages():
            lexicon = models.open_lexicon(language, None, None)
        else:
            lexicon = models.open_untagged_lexicon(language, None)
        self._vectors = lexicon.vectors
        self._zipf = lexicon.zipf
        self._inflection = lexicon.inflection

    def are_spellings(self, one: str, other: str) -> bool:
        """As "chili" and "chilli" are, or "Hezbollah" and "Hizbollah"; but not "desert" and "dessert"."""
        if _consonants(one) != _consonants(other):
            return False
        if one in self._vectors.rows and other in self._vectors.rows:
            return self._cosine([one], [other]) > _SAME_WORD
        if min(len(one), len(other)) < _TELLING_LETTERS or (self._is_common(one) and self._is_common(other)):
            return False
        # Only a name may have other vowels.
        dictionary = self._inflection.ordinary_words
        are_names = bool(dictionary) and dictionary.isdisjoint([one, other])
        return are_names or _by_sound(one) == _by_sound(other)

    def is_clipping(self, short: str, long: str) -> bool:
        """As "config" is of "configuration"; but not "art" of "artist", nor "pan" of "pancake"."""
        rest = long.removeprefix(short)
        if rest == long or len(short) < 2 or len(rest) < 2 or not rest.isalpha() or self._is_common(rest):
            return False
        if short not in self._vectors.rows:
            return len(short) > _TELLING_LETTERS and short not in self._inflection.ordinary_words
        if _SUFFIX.fullmatch(rest) or long not in self._vectors.rows:
            return False
        # "Stats" is nearer to "statistics" than "stat" is.
        return max(self._cosine([form], [long]) for form in self._inflection.forms(short)) > _CLIPPED

    def fit_of_initials(self, short: str, long: str) -> float:
        """Above 0 if `short` may stand for `long`, whose initials it has. Both are as they are written."""
        letters = short.replace(".", "").lower()
        if not short.isupper() and len(letters) > 2 and letters in self._inflection.ordinary_words:
            return 0
        if letters in self._vectors.rows:
            cosine = self._cosine([letters], long.lower().replace("-", " ").split())
            if cosine > _SPELT_OUT:
                return 1 + cosine
        # Two letters fit many phrases, but few names.
        return float(len(letters) > 2 or (short.isupper() and long.istitle()))

    def _is_common(self, word: str) -> bool:
        return len(word) > 2 and self._zipf.get(word, 0) >= _COMMON

    def _cosine(self, one: Sequence[str], other: Sequence[str]) -> float:
        first = self._vectors.unit_vectors(one).sum(axis=0)
        second = self._vectors.unit_vectors(other).sum(axis=0)
        return float(normalise(first) @ normalise(second))
