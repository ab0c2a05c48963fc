"""The other ways in which a text may write what a reader types: in its other number, with accents, gaps or apostrophes.

They are listed, and asked for as exact terms. That needs nothing of the user's analysers, which we may not change, and
costs the engine a look-up for each.
"""

import re
import string
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from enricher import models
from enricher.nlp.folding import fold

GAPS = "- '’./&_"
APOSTROPHES = "'’"
_WORD = re.compile(r"[^\W_]+(?:'[^\W_]+)*[+#]*")
# An analyser leaves these on the next word, as in "l'eau" and "O'Brien".
_ELIDED = "c d j l m n o s t qu un".split()
_LONGEST_VARIED = 30
# Latin, Greek and Cyrillic.
_ALPHABETS = [*string.ascii_letters, *map(chr, [*range(0xC0, 0x180), *range(0x218, 0x21C), *range(0x386, 0x460)])]
# Each plain letter, or pair of them, with the letters that readers type so.
WRITTEN_AS: dict[str, set[str]] = defaultdict(set)
for _letter in filter(str.isalpha, _ALPHABETS):
    WRITTEN_AS[fold(_letter)].add(_letter)


def words_of(typed: str) -> list[str]:
    """In lower case, without possessives. Hyphens part words."""
    return [word.removesuffix("'s") for word in _WORD.findall(fold(typed, keep_accents=True))]


def letters_of(text: str) -> str:
    """The same for texts that differ only in case, accents, gaps or a possessive."""
    return _plain("".join(words_of(text)))


@dataclass(frozen=True)
class Variants:
    # Of the documents. A query is too short to show its own.
    languages: Sequence[str] = ("en",)

    def forms(self, word: str) -> set[str]:
        """In either number and national spelling. Too short a word has no plural: "a" is not "as"."""
        languages = self.languages if len(word) > 2 else ()
        return {word}.union(*(models.open_inflection(code).forms(word) for code in languages))

    def tokens(self, word: str) -> set[str]:
        """As an analyser leaves the word in a text: in lower case, with any elided article or possessive on it."""
        if len(word) > _LONGEST_VARIED:
            return {word, fold(word)}
        spellings = self.spellings(word)
        tokens = spellings | {guess for form in self.forms(_plain(word)) for guess in _with_one_accent(form)}
        for mark in APOSTROPHES:
            tokens |= {word.replace("'", mark), *_with_one_gap(_plain(word), mark)}
            tokens |= {f"{spelling}{mark}s" for spelling in spellings}
            tokens |= {f"{article}{mark}{spelling}" for spelling in spellings for article in _ELIDED}
        return tokens

    def whole_labels(self, word: str) -> set[str]:
        """The lower-case labels that are this word, however it is divided: "e-mail" for "email", "u.s" for "us"."""
        spellings = self.spellings(word) if len(word) <= _LONGEST_VARIED else set()
        divided = {label for spelling in spellings for gap in " -" for label in _with_one_gap(spelling, gap)}
        plain = _plain(word)[:_LONGEST_VARIED]
        return {word, *divided, *(label for gap in GAPS for label in (*_with_one_gap(plain, gap), gap.join(plain)))}

    def spellings(self, word: str) -> set[str]:
        """The `forms` of the word as typed, without accents, and with those that the languages' word lists give it."""
        plain = _plain(word)
        listed = (one for code in self.languages for one in _accented_words(code).get(plain, ()))
        forms = {form for spelling in {word, plain, *listed} for form in self.forms(spelling)}
        return forms | {one for form in forms for one in _with_one_accent(form, lengths=[2])}


def _plain(word: str) -> str:
    return fold(word).replace("'", "")


def _with_one_accent(word: str, lengths: Sequence[int] = (1, 2)) -> Iterator[str]:
    """Also with one letter for two, as "ß" for "ss"."""
    for length in lengths:
        for start in range(len(word) - length + 1):
            ways = filter(str.islower, WRITTEN_AS.get(word[start : start + length], ()))
            yield from (word[:start] + way + word[start + length :] for way in ways)


def _with_one_gap(word: str, gap: str) -> Iterator[str]:
    return (word[:place] + gap + word[place:] for place in range(1, len(word)))


@cache
def _accented_words(language: str) -> dict[str, list[str]]:
    """By their plain letters. The library's own reader would keep the whole list in memory."""
    import wordfreq

    file = wordfreq.available_languages().get(language)
    if not file:
        return {}
    words = defaultdict(list)
    for band in wordfreq.read_cBpack(file):
        for word in band:
            if not word.isascii() and (plain := fold(word)) != word:
                words[plain].append(word)
    return dict(words)
