"""Match rules to labels as an index lists them: with no document, and so with no language, and perhaps with no case."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import islice, product

from enricher import models
from enricher.rules.rule import SEPARATORS, WILDCARD, Rule, loose_key
from enricher.rules.rules import Rules

_PARTS = re.compile(f"({SEPARATORS.pattern})")
_MOST_SPELLINGS = 256
_START_LENGTH = 3
# Those of a few hundred rules. Skipping from one to the next then costs as much as reading every label.
_MOST_STARTS = 3000
# The two sigmas, and the dot that is left of "İ" in lower case.
_IRREGULAR_CASES = "\u03c2\u03c3\u0307"


class LabelMatcher:
    def __init__(self, rules: Rules, languages: Sequence[str]) -> None:
        self._rules = rules
        self._languages = languages
        self._may_match = lru_cache(maxsize=10_000)(self._languages_for)

    def changing(self, label: str) -> set[Rule]:
        """The rules that would change this label, in a document of any of the languages."""
        return set(filter(None, (self._rules.changing(label, code) for code in self._candidates(label))))

    def moving(self, topic: str) -> set[Rule]:
        return set(filter(None, (self._rules.moving(topic, code) for code in self._languages)))

    def matching_in_any_case(self, label: str) -> set[Rule]:
        """The rules that match some label whose lower case this is. Such a label may be as they want it already."""
        spellings = ((spelling, code) for code in self._candidates(label) for spelling in _spellings(label, code))
        return set(filter(None, (self._rules.matching(*one) for one in spellings)))

    def _candidates(self, label: str) -> list[str]:
        """Most labels are ruled out by their first word, which many share."""
        return self._may_match(SEPARATORS.split(label.strip(), 1)[0])

    def _languages_for(self, first_word: str) -> list[str]:
        return [
            code
            for code in self._languages
            if any(self._rules.may_start_with(word, code) for word in (first_word, *_cases(first_word, code)))
        ]


def label_starts(rules: Iterable[Rule], languages: Sequence[str]) -> list[str]:
    """Every label that these rules would block or rewrite begins with one of these. They are sorted."""
    starts: set[str] = set()
    for rule, code in product(rules, languages):
        if rule.kind not in ("move", "topic"):
            starts.update(_lower_case_starts(_start_of_key(rule, code), code))
    cased = sorted({one for start in starts for one in _in_any_case(start)})
    return cased if len(cased) <= _MOST_STARTS else [""]


def _start_of_key(rule: Rule, language: str) -> str:
    """How the key of any label that the rule matches begins."""
    phrase = SEPARATORS.split(rule.phrase)[0] if rule.is_pattern else rule.phrase
    if rule.is_pattern and WILDCARD in phrase:
        return phrase.partition(WILDCARD)[0].lower()[:_START_LENGTH]
    return loose_key(phrase, language)[:_START_LENGTH]


def _lower_case_starts(key: str, language: str) -> Iterator[str]:
    yield key
    # A key has no gaps, so the first word may be shorter. "PCs" has the key "pc".
    for length in range(len(key)):
        yield from (key[:length] + gap for gap in " -")
        if length > 1:
            yield key[:length] + "s"
    for word, own_key in _irregular_words(language):
        if own_key.startswith(key) or key.startswith(own_key):
            yield word[:_START_LENGTH]


@cache
def _irregular_words(language: str) -> list[tuple[str, str]]:
    """Those that begin otherwise than their keys, as "mice" and "oestrogen" do."""
    keyed = models.open_inflection(language).listed_words()
    return [(word, key) for word, key in keyed if word[:_START_LENGTH] != key[:_START_LENGTH]]


def _in_any_case(start: str) -> Iterator[str]:
    """Up to any letter whose cases are not one to one, such as "ß"."""
    choices = []
    for letter in start:
        if letter in _IRREGULAR_CASES or letter.title() != letter.upper():
            break
        choices.append({letter, letter.upper(), "İ"} if letter == "i" else {letter, letter.upper()})
    return map("".join, product(*choices))


def _spellings(label: str, language: str) -> Iterator[str]:
    parts = _PARTS.split(label)
    choices = [[part] if place % 2 else _cases(part, language) for place, part in enumerate(parts)]
    return map("".join, islice(product(*choices), _MOST_SPELLINGS))


@lru_cache(maxsize=50_000)
def _cases(word: str, language: str) -> list[str]:
    """The cases that rules tell apart, as they do "aids" and "AIDS". The engines take "İ" for a capital "i"."""
    cases = [re.sub("^i", "İ", word), word[:-1].upper() + word[-1:], word.upper(), word.title(), word]
    return list({loose_key(one, language): one for one in cases}.values())[::-1]
