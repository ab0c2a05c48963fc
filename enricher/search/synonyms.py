"""Find topics by the other ways to write them: their synonyms, and the labels that rules have merged into them."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice, takewhile

from enricher.profile.topics import Topic
from enricher.rules.rules import Rules
from enricher.search.variants import letters_of, words_of

# One or two letters would find a synonym of nearly every topic.
_SHORTEST_START = 3
_MOST_READ, _MOST_FOUND = 2000, 10


class Synonyms:
    def __init__(self, topics: Sequence[Topic] = (), rules: Rules | None = None, language: str = "en") -> None:
        self._topics = topics
        self._rules = rules or Rules()
        self._language = language

    def starting_as(self, typed: str) -> dict[str, str]:
        """By a topic's label, the shortest of its synonyms in which a word starts as typed."""
        start = letters_of(typed)
        following = islice(self._entries, bisect_left(self._entries, (start,)), None)
        found = islice(takewhile(lambda entry: entry[0].startswith(start), following), _MOST_READ)
        synonyms: dict[str, str] = {}
        for _, synonym, label in sorted(found, key=lambda entry: len(entry[1])):
            if len(start) >= _SHORTEST_START or letters_of(synonym) == start:
                synonyms.setdefault(label, synonym)
        return dict(islice(synonyms.items(), _MOST_FOUND))

    @cached_property
    def _entries(self) -> list[tuple[str, str, str]]:
        """A synonym's letters from one of its words onward, the synonym, and the label. Sorted."""
        entries = set()
        for synonym, label in self._pairs():
            words = words_of(synonym)
            entries |= {(letters_of(" ".join(words[place:])), synonym, label) for place in range(len(words))}
        return sorted(entries)

    def _pairs(self) -> Iterator[tuple[str, str]]:
        for topic in self._topics:
            rule = self._rules.changing(topic.label, self._language)
            if label := rule.label if rule else topic.label:
                forms = {topic.label, *(form for forms in topic.forms.values() for form in forms)}
                yield from ((form, label) for form in forms - {label})
        for rule in self._rules.all:
            if rule.kind == "merge" and rule.label and not rule.is_pattern:
                yield rule.phrase, rule.label
