"""Read a file of vocabulary rules."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple, get_args

from enricher.errors import ConfigurationError, suggest
from enricher.preprocess.characters import is_printable, normalised
from enricher.rules.rule import Kind, Rule, loose_key

LONGEST_PHRASE = 100
MOST_PROTECTED_WORDS = 6
# Each is tried on every label.
MOST_PATTERNS = 1000
MOST_ADDED_TOPICS = 1000
_LONGEST_CHAIN = 100
_DIRECTIVE = re.compile(r"([^\W\d_]+)\s*:(?!\S*[,=])(.*)|(block|protect|merge|move|topic)\s*:(.*)", re.I)
_COMMENT = re.compile(r"(?:^|\s)#.*")
_ARROW = re.compile(r"(?<!\\)=>")
_LISTED = re.compile(r"(?:\\.|[^,])+")
_TYPOGRAPHY = str.maketrans("’‘“”‐‑–", "''\"\"---", "\ufeff\u200b")


class _Phrase(NamedTuple):
    text: str
    is_pattern: bool


def parse_rules(text: str, name: str, skips_mistakes: bool) -> list[Rule]:
    parser = _Parser()
    rules = parser.parse(text)
    if parser.mistakes and not skips_mistakes:
        lines = (f"{name}, line {number}: {what}" for number, what in sorted(set(parser.mistakes))[:20])
        raise ConfigurationError("\n".join([*lines, "Nothing was changed."]))
    return rules


class _Parser:
    def __init__(self) -> None:
        self.mistakes: list[tuple[int, str]] = []
        self._rules: dict[str, Rule] = {}
        self._moves: dict[str, Rule] = {}
        self._topics: dict[str, Rule] = {}

    def parse(self, text: str) -> list[Rule]:
        for number, line in enumerate(re.split(r"\r\n?|\n", normalised(text).translate(_TYPOGRAPHY)), 1):
            try:
                for rule in self._rules_of(_COMMENT.sub("", line).strip(), number):
                    self._add(rule)
            except ValueError as mistake:
                self.mistakes.append((number, str(mistake)))
        patterns = [rule for rule in self._rules.values() if rule.is_pattern]
        if len(patterns) > MOST_PATTERNS:
            self.mistakes.append((patterns[MOST_PATTERNS].line, f"at most {MOST_PATTERNS:,} phrases may have a `*`."))
        moves = [move for move in self._moves.values() if self._end_of_chain(move, self._moves)]
        topics = list(self._topics.values())
        if len(topics) > MOST_ADDED_TOPICS:
            line = topics[MOST_ADDED_TOPICS].line
            self.mistakes.append((line, f"rules may add at most {MOST_ADDED_TOPICS:,} topics. Use --vocabulary."))
        return [*map(self._resolved, self._rules.values()), *moves, *topics]

    def _rules_of(self, line: str, number: int) -> Iterator[Rule]:
        if not line:
            return
        kind, rest = "merge", line
        if found := _DIRECTIVE.fullmatch(line):
            kind = (found[1] or found[3]).lower()
            rest = found[2] or found[4] or ""
        if kind in ("block", "protect", "topic") and _ARROW.search(rest):
            raise ValueError(f"`=>` belongs in a merge, not after `{kind}:`.")
        if kind == "block":
            yield from (Rule("block", text, None, number, is_pattern) for text, is_pattern in _phrases(rest))
        elif kind == "protect":
            yield from (_protection(phrase, number) for phrase in _exact_phrases(rest))
        elif kind == "merge":
            yield from self._merges(rest, number)
        elif kind == "move":
            yield from _moves(rest, number)
        elif kind == "topic":
            label, *synonyms = _exact_phrases(rest)
            yield Rule("topic", label, label, number, synonyms=tuple(synonyms))
        else:
            raise ValueError(f"there is no rule {kind!r}.{suggest(kind, get_args(Kind))}")

    def _merges(self, text: str, number: int) -> Iterator[Rule]:
        """Solr's two forms: `a, b => label`, and a list of equals, whose first is the label."""
        sources, *targets = _ARROW.split(text)
        if len(targets) > 1 or re.search(r"(?<!\\)(?:->|→|=(?!>))", text):
            raise ValueError("a merge has one `=>`, as in `tv, telly => television`.")
        phrases = _phrases(sources)
        if not targets and len(phrases) < 2:
            raise ValueError(
                f"say what to do with {phrases[0].text!r}: `block: ...`, `protect: ...` or `... => label`."
            )
        label = _exact_phrases(targets[0])[0] if targets else self._earlier_label(phrases)
        label = label or _exact_phrases(sources)[0]
        yield from (Rule("merge", text, label, number, is_pattern) for text, is_pattern in phrases)
        if loose_key(label) not in self._rules:
            yield Rule("merge", label, label, number)

    def _earlier_label(self, phrases: list[_Phrase]) -> str | None:
        """Lists of equals that overlap are one list."""
        for phrase in phrases:
            rule = self._rules.get(loose_key(phrase.text))
            if rule and rule.label:
                return rule.label
        return None

    def _add(self, rule: Rule) -> None:
        if rule.kind == "topic":
            first = self._topics.get(rule.key, rule)
            self._topics[rule.key] = replace(first, synonyms=tuple(dict.fromkeys(first.synonyms + rule.synonyms)))
            return
        rules = self._moves if rule.kind == "move" else self._rules
        earlier = rules.get(rule.key)
        if earlier is None or (earlier.kind == "merge" and loose_key(earlier.label or "") == rule.key):
            # An earlier line only made it a label.
            rules[rule.key] = rule
        elif loose_key(earlier.label or "") != loose_key(rule.label or ""):
            raise ValueError(f"`{rule}` contradicts line {earlier.line}, `{earlier}`.")

    def _resolved(self, rule: Rule) -> Rule:
        """Follow a chain of merges to its end, so that no label is itself subject to a rule."""
        last = self._end_of_chain(rule, self._rules) or rule
        if last.label is None:
            # What is merged into a blocked label goes with it, and comes back with it.
            return replace(rule, kind="block", label=None)
        return replace(rule, label=last.label)

    def _end_of_chain(self, rule: Rule, rules: dict[str, Rule]) -> Rule | None:
        last, seen = rule, {rule.key}
        while last.label and (key := loose_key(last.label)) in rules and (key != last.key or rule.kind == "move"):
            if key in seen or len(seen) > _LONGEST_CHAIN:
                self.mistakes.append((rule.line, f"the {rule.kind}s of {rule.phrase!r} go round in a circle."))
                return None
            seen.add(key)
            last = rules[key]
        return last


def _protection(phrase: str, number: int) -> Rule:
    if len(phrase.split()) > MOST_PROTECTED_WORDS:
        raise ValueError(f"a protected phrase may have at most {MOST_PROTECTED_WORDS} words.")
    return Rule("protect", phrase, phrase, number)


def _moves(text: str, number: int) -> Iterator[Rule]:
    topics, *targets = _ARROW.split(text)
    broader = _exact_phrases(targets[0]) if targets and targets[0].strip() else []
    if len(targets) != 1 or len(broader) > 1:
        raise ValueError("a move has one `=>` and one broader topic, as in `move: cricket => sport`.")
    return (Rule("move", topic, next(iter(broader), None), number) for topic in _exact_phrases(topics))


def _exact_phrases(text: str) -> list[str]:
    phrases = _phrases(text)
    if any(phrase.is_pattern for phrase in phrases):
        raise ValueError("`*` works only after `block:` and on the left of a merge's `=>`. Write `\\*` for the sign.")
    return [phrase.text for phrase in phrases]


def _phrases(text: str) -> list[_Phrase]:
    phrases = []
    for written in filter(None, (part.strip() for part in _LISTED.findall(text))):
        signs = re.sub(r"\\.", "", written)
        phrase = " ".join(re.sub(r'\\(.)|^"|"$', lambda match: match[1] or "", written).split())
        if ";" in signs:
            raise ValueError("separate phrases with commas, not semicolons.")
        if len(phrase) > LONGEST_PHRASE or not any(map(str.isalnum, phrase)) or not is_printable(phrase):
            raise ValueError(f"a phrase needs a letter or a digit, and at most {LONGEST_PHRASE} printable characters.")
        phrases.append(_Phrase(phrase, "*" in signs))
    if not phrases:
        raise ValueError("a phrase is missing.")
    return phrases
