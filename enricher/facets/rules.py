"""Vocabulary rules: block, protect and merge. docs/facets.md describes the file.

Blocks and merges act on finished labels, with no language model. So the watcher can tell from a stored document alone
whether an edit of the rules affects it.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from hashlib import blake2b
from pathlib import Path
from typing import Literal

from enricher.errors import ConfigurationError, suggest
from enricher.text.languages import ENGLISH, LANGUAGES, NAMES_IN_S

LARGEST_FILE = 2_000_000
LONGEST_PHRASE = 100
MOST_PROTECTED_WORDS = 6
Kind = Literal["block", "protect", "merge"]
_DIRECTIVE = re.compile(r"([^\W\d_]+)\s*:(?!\S*[,=])(.*)|(block|protect|merge)\s*:(.*)", re.I)
_COMMENT = re.compile(r"(?:^|\s)#.*")
_SEPARATORS = re.compile(r"[\s-]+")
_NOT_PLURALS = frozenset().union(*(language.not_plurals for language in LANGUAGES.values()))
_TYPOGRAPHY = str.maketrans("’‘“”‐‑–", "''\"\"---")


@dataclass(frozen=True)
class Rule:
    kind: Kind
    phrase: str
    # What a document shows in its place; None if it is blocked.
    label: str | None
    line: int

    @cached_property
    def id(self) -> str:
        """A document records the ids of the rules that shaped its phrases."""
        return blake2b(ascii((self.kind, loose_key(self.phrase), self.label)).encode(), digest_size=6).hexdigest()

    def __str__(self) -> str:
        return f"merge: {self.phrase} => {self.label}" if self.kind == "merge" else f"{self.kind}: {self.phrase}"


def loose_key(phrase: str) -> str:
    """Equal for phrases that differ only in case, hyphens, spaces or a plural ending."""
    return "".join(map(singular_of, _SEPARATORS.split(phrase.strip())))


def singular_of(word: str) -> str:
    lower = word.lower()
    if lower in ENGLISH.irregular_plurals:
        lower = ENGLISH.irregular_plurals[lower]
    elif word in NAMES_IN_S or lower in _NOT_PLURALS or (word.isupper() and len(word) < 6):
        return lower
    elif len(lower) > 3 and (
        word[:-1].isupper() or not lower.endswith(("ss", "sis", "ous", "rus", "sus", "tus", "mpus", "rpus"))
    ):
        lower = re.sub(
            r"(?<=ss)es$|(?<=[^aeiou][cs]h)es$|(?<=[a-z]{2}x)es$|s$|(?<=eau)x$", "", re.sub(r"ies$", "y", lower)
        )
    return lower


class Rules:
    def __init__(self, text: str = "", name: str = "the rules") -> None:
        """Raise an error that names the line of each mistake."""
        self.text = text
        self.by_key = _Parser(name).parse(text)
        self.ids = frozenset(rule.id for rule in self.by_key.values())
        self.protected = [rule for rule in self.by_key.values() if rule.kind == "protect"]
        self.version = blake2b(" ".join(sorted(self.ids)).encode(), digest_size=8).hexdigest() if self.ids else None
        self._protected_keys = [(_squeezed(rule.phrase).rstrip("sy"), rule) for rule in self.protected]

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

    def changing(self, label: str) -> Rule | None:
        """The rule that would block this label or write it otherwise."""
        rule = self.by_key.get(loose_key(label)) if self.by_key else None
        return rule if rule and rule.label != label else None

    def protected_in(self, texts: Sequence[str]) -> list[Rule]:
        """The protecting rules whose phrase these texts may hold."""
        if not self.protected:
            return []
        squeezed = _squeezed(" | ".join(texts))
        found = [rule for key, rule in self._protected_keys if key in squeezed]
        plain = unicodedata.normalize("NFKC", " | ".join(texts)).translate(_TYPOGRAPHY) if found else ""
        return [rule for rule in found if _as_whole_words(rule.phrase).search(plain)]

    def are_met_by(self, texts: Sequence[str], phrases: Sequence[str], applied: Sequence[str]) -> bool:
        """Whether a document, shaped by the rules with the ids in `applied`, would come out the same under these."""
        if not self.ids.issuperset(applied) or any(map(self.changing, phrases)):
            return False
        return all(rule.id in applied for rule in self.protected_in(texts))


def _squeezed(text: str) -> str:
    return _SEPARATORS.sub("", unicodedata.normalize("NFKC", text).translate(_TYPOGRAPHY).lower())


def _as_whole_words(phrase: str) -> re.Pattern[str]:
    words = r"[\s-]*".join(map(re.escape, _SEPARATORS.split(re.sub(r"(?<=\w\w)(?:ies|[sy])$", "", phrase))))
    return re.compile(rf"(?<![a-z]){words}(?:y|ies|e?s)?(?![a-z])", re.I)


class _Parser:
    def __init__(self, name: str) -> None:
        self._name = name
        self._rules: dict[str, Rule] = {}
        self._mistakes: list[tuple[int, str]] = []

    def parse(self, text: str) -> dict[str, Rule]:
        plain = unicodedata.normalize("NFKC", text).translate(_TYPOGRAPHY).replace("\ufeff", "").replace("\u200b", "")
        for number, line in enumerate(re.split(r"\r\n?|\n", plain), 1):
            try:
                for rule in self._rules_of(_COMMENT.sub("", line).strip(), number):
                    self._add(rule)
            except ValueError as mistake:
                self._mistakes.append((number, str(mistake)))
        resolved = {key: self._resolved(rule) for key, rule in self._rules.items()}
        if self._mistakes:
            lines = (f"{self._name}, line {number}: {what}" for number, what in sorted(set(self._mistakes))[:20])
            raise ConfigurationError("\n".join([*lines, "Nothing was changed."]))
        return resolved

    def _rules_of(self, line: str, number: int) -> Iterator[Rule]:
        if not line:
            return
        directive = _DIRECTIVE.fullmatch(line)
        kind, rest = (
            ((directive[1] or directive[3]).lower(), directive[2] or directive[4] or "") if directive else ("", line)
        )
        if kind in ("block", "protect"):
            if "=>" in rest:
                raise ValueError(f"`=>` belongs in a merge, not after `{kind}:`.")
            for phrase in _phrases(rest):
                if kind == "protect" and len(phrase.split()) > MOST_PROTECTED_WORDS:
                    raise ValueError(f"a protected phrase may have at most {MOST_PROTECTED_WORDS} words.")
                yield (
                    Rule("block", phrase, None, number) if kind == "block" else Rule("protect", phrase, phrase, number)
                )
        elif kind in ("merge", ""):
            yield from self._merges(rest, number)
        else:
            raise ValueError(f"there is no rule {kind!r}.{suggest(kind, ['block', 'protect', 'merge'])}")

    def _merges(self, text: str, number: int) -> Iterator[Rule]:
        """Solr's two forms: `a, b => label`, and a list of equals, whose first is the label."""
        if text.count("=>") > 1 or re.search(r"(?<!\\)(?:->|→|=(?!>))", text):
            raise ValueError("a merge has one `=>`, as in `tv, telly => television`.")
        sources, arrow, targets = text.partition("=>")
        phrases = _phrases(sources)
        if not arrow and len(phrases) < 2:
            raise ValueError(f"say what to do with {phrases[0]!r}: `block: ...`, `protect: ...` or `... => label`.")
        # Lists of equals that overlap are one list.
        earlier = (self._rules[key] for key in map(loose_key, phrases) if key in self._rules)
        label = _phrases(targets)[0] if arrow else next((rule.label for rule in earlier if rule.label), phrases[0])
        yield from (Rule("merge", phrase, label, number) for phrase in phrases)
        if loose_key(label) not in self._rules:
            yield Rule("merge", label, label, number)

    def _add(self, rule: Rule) -> None:
        key = loose_key(rule.phrase)
        earlier = self._rules.get(key)
        if earlier is None or (earlier.kind == "merge" and loose_key(earlier.label or "") == key):
            # An earlier line only made it a label.
            self._rules[key] = rule
        elif loose_key(earlier.label or "") != loose_key(rule.label or ""):
            raise ValueError(f"`{rule}` contradicts line {earlier.line}, `{earlier}`.")

    def _resolved(self, rule: Rule) -> Rule:
        """Follow a chain of merges to its end, so that no label is itself subject to a rule."""
        last, seen = rule, {loose_key(rule.phrase)}
        while last.label and (key := loose_key(last.label)) != loose_key(last.phrase):
            if key in seen or len(seen) > 100:
                self._mistakes.append((rule.line, f"the merges of {rule.phrase!r} go round in a circle."))
                return rule
            seen.add(key)
            last = self._rules.get(key) or Rule("merge", last.label, last.label, last.line)
        if last.label is None and rule.label is not None:
            self._mistakes.append(
                (rule.line, f"{rule.label!r} is blocked on line {last.line}, so it cannot be a label.")
            )
        return Rule(rule.kind, rule.phrase, last.label, rule.line)


def _phrases(text: str) -> list[str]:
    parts = (" ".join(re.sub(r"\\(.)", r"\1", part).strip().strip('"').split()) for part in re.split(r"(?<!\\),", text))
    phrases = [phrase for phrase in parts if phrase]
    if not phrases:
        raise ValueError("a phrase is missing.")
    for phrase in phrases:
        if ";" in phrase:
            raise ValueError("separate phrases with commas, not semicolons.")
        if len(phrase) > LONGEST_PHRASE or not any(map(str.isalnum, phrase)) or not phrase.isprintable():
            raise ValueError(f"a phrase needs a letter or a digit, and at most {LONGEST_PHRASE} printable characters.")
    return phrases
