"""Match rules to labels as an index lists them: with no document, and so with no language, and perhaps with no case."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import islice, product

from enricher import models
from enricher.rules.rule import SEPARATORS, WILDCARD, Rule, loose_key
from enricher.rules.rules import Rules

_PARTS = re.compile(f"({SEPARATORS.pattern})")
_MOST_SPELLINGS = 256
_START_LENGTH = 3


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


def likely_starts(rules: Iterable[Rule], languages: Sequence[str]) -> list[str]:
    """Sorted beginnings of the labels that these rules match, but for a rare plural that begins otherwise."""
    starts: set[str] = set()
    for rule in rules:
        phrase = rule.phrase.partition(WILDCARD)[0] if rule.is_pattern else rule.phrase
        first, *rest = SEPARATORS.split(phrase)
        forms = {first.lower()}.union(*(models.open_inflection(code).forms(first) for code in languages if first))
        for form in forms:
            starts.update(_beginnings((form + "".join(rest).lower())[:_START_LENGTH]))
    return sorted(starts)


def _beginnings(letters: str) -> Iterator[str]:
    """In any case, and whole or up to a gap."""
    for length in range(min(1, len(letters)), len(letters) + 1):
        for cased in product(*({letter, letter.upper()} for letter in letters[:length])):
            yield from ("".join(cased) + gap for gap in ([""] if length == len(letters) else " -"))


def _spellings(label: str, language: str) -> Iterator[str]:
    parts = _PARTS.split(label)
    choices = [[part] if place % 2 else _cases(part, language) for place, part in enumerate(parts)]
    return map("".join, islice(product(*choices), _MOST_SPELLINGS))


@lru_cache(maxsize=50_000)
def _cases(word: str, language: str) -> list[str]:
    """The cases that rules tell apart, as they do "aids" and "AIDS". The engines take "İ" for a capital "i"."""
    cases = [re.sub("^i", "İ", word), word[:-1].upper() + word[-1:], word.upper(), word.title(), word]
    return list({loose_key(one, language): one for one in cases}.values())[::-1]
