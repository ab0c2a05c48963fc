"""Vocabulary rules: block, protect, merge, move and topic. docs/facets.md describes the file.

All but `protect` and `topic` act on finished labels, with no language model. So the watcher can tell from a stored
document alone whether an edit of the rules affects it.
"""

import re
from bisect import bisect_left
from collections.abc import Collection, Iterable, Sequence
from fnmatch import translate
from functools import lru_cache
from hashlib import blake2b
from pathlib import Path

from enricher import models
from enricher.errors import ConfigurationError
from enricher.preprocess.characters import plain_characters
from enricher.rules.rule import SEPARATORS, WILDCARD, Rule, loose_key
from enricher.rules.rules_file import parse_rules

__all__ = ["Rule", "Rules", "loose_key"]
LARGEST_FILE = 2_000_000


class Rules:
    def __init__(self, text: str = "", name: str = "the rules", is_stored: bool = False) -> None:
        """Raise an error that names the line of each mistake. Of stored rules, which once were sound, skip those."""
        self.text = text
        self.all = parse_rules(text, name, is_stored)
        self.ids = frozenset(rule.id for rule in self.all)
        self.version = _digest(self.ids)
        # Of the `protect` rules alone, whose effect no stored label shows.
        self.protections_version = _digest({rule.id for rule in self.all if rule.kind == "protect"})
        self.topics = [rule for rule in self.all if rule.kind == "topic"]
        self.topics_version = _digest({rule.id for rule in self.topics})
        self._protected = [(_squeezed(_trunk(rule.phrase)), rule) for rule in self.all if rule.kind == "protect"]
        self._patterns = [rule for rule in self.all if rule.is_pattern]
        self._labels = {rule.label for rule in self.all if rule.kind not in ("move", "topic")}
        self._by_key = lru_cache(maxsize=None)(self._index)
        self._sorted_keys = lru_cache(maxsize=None)(lambda language: sorted(self._by_key(language, False)))
        self._matching = lru_cache(maxsize=50_000)(self._find)

    @classmethod
    def load(cls, path: str | Path) -> "Rules":
        try:
            with Path(path).open(encoding="utf-8-sig") as file:
                text = file.read(LARGEST_FILE + 1)
        except OSError as error:
            raise ConfigurationError(f"Cannot read the rules {path}: {error.strerror}.") from None
        except UnicodeDecodeError:
            text = "\0"
        if "\0" in text:
            raise ConfigurationError(f"{path} is not UTF-8. Save it as UTF-8.")
        if len(text) > LARGEST_FILE:
            raise ConfigurationError(f"{path} is longer than {LARGEST_FILE:,} characters, the limit.")
        return cls(text, str(path))

    def changing(self, label: str, language: str | None = None) -> Rule | None:
        """The rule that would block this label or write it otherwise. What a rule writes, no other changes."""
        return None if label in self._labels else self.matching(label, language)

    def matching(self, label: str, language: str | None = None) -> Rule | None:
        """The rule for this label, even if it is as that rule wants it."""
        return self._matching(label, language or "en") if self.ids else None

    def may_start_with(self, word: str, language: str) -> bool:
        """False only if no rule is `matching` any label whose first word this is."""
        keys, start = self._sorted_keys(language), loose_key(word, language)
        place = bisect_left(keys, start)
        return bool(self._patterns) or (place < len(keys) and keys[place].startswith(start))

    def moving(self, topic: str, language: str | None = None) -> Rule | None:
        """The rule that gives this topic another broader one, or none."""
        moves = self._by_key(language or "en", True) if self.ids else None
        return moves.get(loose_key(topic, language)) if moves else None

    def protected_in(self, texts: Sequence[str]) -> list[Rule]:
        """The protecting rules whose phrase these texts may hold."""
        if not self._protected:
            return []
        plain = plain_characters(" | ".join(texts))
        squeezed = _squeezed(plain)
        return [rule for key, rule in self._protected if key in squeezed and _as_whole_words(rule.phrase).search(plain)]

    def are_met_by(
        self,
        texts: Sequence[str],
        labels: Iterable[str],
        applied: Sequence[str],
        language: str | None = None,
        topics_in_tree: Iterable[str] = (),
    ) -> bool:
        """Whether a document, shaped by the rules with the ids in `applied`, would come out the same under these."""
        if not self.ids.issuperset(applied) or any(self.changing(label, language) for label in labels):
            return False
        moves = filter(None, (self.moving(topic, language) for topic in topics_in_tree))
        return all(rule.id in applied for rule in (*self.protected_in(texts), *moves))

    def _index(self, language: str, of_moves: bool) -> dict[str, Rule]:
        rules = (rule for rule in reversed(self.all) if not rule.is_pattern and (rule.kind == "move") == of_moves)
        return {loose_key(rule.phrase, language): rule for rule in rules if rule.kind != "topic"}

    def _find(self, label: str, language: str) -> Rule | None:
        if rule := self._by_key(language, False).get(loose_key(label, language)):
            return rule
        forms = {" ".join(SEPARATORS.split(label.lower())), _spaced_key(label, language)} if self._patterns else ()
        return next((rule for rule in self._patterns if any(map(_wildcards(rule.phrase, language).match, forms))), None)


def _digest(ids: Collection[str]) -> str | None:
    return blake2b(" ".join(sorted(ids)).encode(), digest_size=8).hexdigest() if ids else None


def _spaced_key(phrase: str, language: str) -> str:
    return " ".join(map(models.open_inflection(language).phrase_key, SEPARATORS.split(phrase)))


@lru_cache(maxsize=4000)
def _wildcards(phrase: str, language: str) -> re.Pattern[str]:
    words = (word.lower() if WILDCARD in word else _spaced_key(word, language) for word in SEPARATORS.split(phrase))
    return re.compile(translate(re.sub(r"[?\[]", r"[\g<0>]", " ".join(words))))


def _squeezed(text: str) -> str:
    return SEPARATORS.sub("", text.lower())


def _trunk(phrase: str) -> str:
    """The phrase without an ending that its plural or singular may lack."""
    return re.sub(r"(?<=\w\w)(?:ies|(?<=\w\w\w)(?:es|[ie]x|ices|is)|[sy])$", "", phrase)


@lru_cache(maxsize=4000)
def _as_whole_words(phrase: str) -> re.Pattern[str]:
    words = r"[\s-]*".join(map(re.escape, SEPARATORS.split(_trunk(phrase))))
    return re.compile(rf"(?<![a-z]){words}(?:y|ies|e|[ie]x|ices|is|(?:ex)?e?s)?(?![a-z])", re.I)
