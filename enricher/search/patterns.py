"""The engine's regular expressions for what a reader types, in any case, with any accents, hyphens and number.

They ask nothing of the user's analysers, which we may not change.
"""

import re
import string
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from enricher import models
from enricher.index.keyword_field import literally
from enricher.nlp.folding import fold

# The engines' default `index.max_regex_length`.
LONGEST_PATTERN = 1000
_WORD = re.compile(r"[^\W_]+(?:'[^\W_]+)*[+#]*")
_GAP = "[- '’./&_]"
_APOSTROPHE = "['’]"
_NOTHING = "#"
# Latin, Greek and Cyrillic.
_ALPHABETS = [*string.ascii_letters, *map(chr, [*range(0xC0, 0x180), *range(0x218, 0x21C), *range(0x386, 0x460)])]
_WRITTEN_AS: dict[str, set[str]] = defaultdict(set)
for _letter in filter(str.isalpha, _ALPHABETS):
    _WRITTEN_AS[fold(_letter)].add(_letter)


def words_of(typed: str) -> list[str]:
    """In lower case, without possessives. Hyphens part words."""
    return [word.removesuffix("'s") for word in _WORD.findall(fold(typed, keep_accents=True))]


@dataclass(frozen=True)
class Patterns:
    # Of the documents. A query is too short to show its own.
    languages: Sequence[str] = ("en",)

    def token(self, *spellings: str) -> str:
        """A word of a text as an analyser leaves it: in lower case, with any elided article and possessive on it."""
        forms = [form for spelling in spellings for form in self._forms(spelling)]
        return f"([a-z]{{1,2}}{_APOSTROPHE})?{_one_of(forms, f'{_APOSTROPHE}?', False)}({_APOSTROPHE}s)?"

    def whole_label(self, word: str) -> str:
        """A lower-case label that is this word, however it is divided: "e-mail" for "email"."""
        return _one_of(self._forms(word), f"{_GAP}?", False)

    def label(self, typed: str, rest: str = ".*") -> str:
        """Labels in which a word starts as typed, or as much of that as the engine takes."""
        words = words_of(typed)
        while words:
            body = f"({_APOSTROPHE}s)?{_GAP}*".join(_one_of(self._forms(word), f"{_GAP}?", True) for word in words)
            # Chinese has no spaces, so there a word may start anywhere.
            pattern = (".*" if "\u3400" <= words[0][0] <= "\u9fff" else f"(.*{_GAP})?") + body + rest
            if len(pattern) <= LONGEST_PATTERN:
                return pattern
            words = words[:-1] if len(words[-1]) == 1 else [*words[:-1], words[-1][:-1]]
        return _NOTHING

    def _forms(self, word: str) -> list[str]:
        """Too short a word has no plural: "a" is not "as"."""
        languages = self.languages if len(word) > 2 else ()
        return sorted({word}.union(*(models.open_inflection(code).forms(word) for code in languages)))


def _one_of(forms: list[str], between: str, any_case: bool) -> str:
    """The forms' common start is written once, which keeps the pattern short."""
    spelt = [_units(form) for form in forms]
    shared = next((at for at, units in enumerate(zip(*spelt, strict=False)) if len(set(units)) > 1), None)
    shared = min(map(len, spelt)) if shared is None else shared

    def written(units: list[str]) -> str:
        return between.join(_unit_pattern(unit, between, any_case) for unit in units)

    endings = sorted({written(units[shared:]) for units in spelt} - {""})
    is_optional = any(len(units) == shared for units in spelt)
    ending = f"({between if shared else ''}({'|'.join(endings)})){'?' * is_optional}" if endings else ""
    return written(spelt[0][:shared]) + ending


def _units(word: str) -> list[str]:
    """Its letters without accents, but together where one letter may stand for two, as "ß" does."""
    pairs = "|".join(letters for letters in _WRITTEN_AS if len(letters) == 2)
    return [unit for written in re.findall(f"{pairs}|[^']", word) if (unit := fold(written))]


def _unit_pattern(unit: str, between: str, any_case: bool) -> str:
    ways = "".join(sorted(way for way in _WRITTEN_AS.get(unit, ()) if any_case or way.islower()))
    if len(unit) == 2:
        return f"({between.join(_unit_pattern(letter, between, any_case) for letter in unit)}|[{ways}])"
    return f"[{ways}]" if len(ways) > 1 else literally(unit)
