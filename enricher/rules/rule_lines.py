"""An editor's wish as lines to add to a job's rules file and to remove from it. The rest of the file stays as it is."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from enricher.errors import ConflictError, InputError
from enricher.rules.rule import Rule, escaped, loose_key
from enricher.rules.rules import Rules
from enricher.rules.rules_file import parse_rules

Action = Literal["hide", "merge", "move", "add"]


@dataclass(frozen=True)
class LineEdit:
    add: list[str]
    remove: list[str]

    def applied_to(self, rules: Rules) -> Rules:
        """It suits any version of the rules that still has the lines to remove, so others' edits are kept."""
        for line in set(self.remove) - set(lines_of(rules)):
            raise ConflictError(f"The rules no longer have `{line}`. Someone has changed them meanwhile.")
        kept = [line for line in rules.text.splitlines() if line.strip() not in self.remove]
        added = _without(self.add, [line.strip() for line in kept])
        return Rules("".join(f"{line}\n" for line in kept + added))

    def rival_lines(self, rules: Rules) -> list[str]:
        """The lines of these rules that are about the same labels, and that this edit does not know of."""
        keys = set()
        for line in self.add + self.remove:
            keys |= _keys_in(line)
            keys.update(loose_key(rule.label) for rule in _stated_in(line) if rule.label)
        unknown = _without(lines_of(rules), self.add + self.remove)
        return [line for line in unknown if keys & _keys_in(line)]

    def followed_by(self, old: Rules, new: Rules) -> "LineEdit":
        """This edit, and the one that turned `old` into `new`, as one."""
        before, after = lines_of(old), lines_of(new)
        add, remove = [*self.add, *_without(after, before)], [*self.remove, *_without(before, after)]
        return LineEdit(_without(add, remove), _without(remove, add))

    def repeated_on(self, rules: Rules) -> Rules:
        """For a file that was written without knowing of this edit."""
        present = set(lines_of(rules))
        return LineEdit(self.add, [line for line in self.remove if line in present]).applied_to(rules)

    def before(self, rules: Rules) -> Rules:
        """The rules as they would be without this edit, whatever has come since."""
        return Rules("\n".join([*_without(lines_of(rules), self.add), *self.remove]), is_stored=True)


def lines_of(rules: Rules) -> list[str]:
    """Those that are not blank or comments."""
    return [line for line in map(str.strip, rules.text.splitlines()) if line and not line.startswith("#")]


def _without(lines: list[str], others: list[str]) -> list[str]:
    unwanted = set(others)
    return [line for line in lines if line not in unwanted]


def plan(rules: Rules, action: Action, label: str, target: str, synonyms: Sequence[str] = ()) -> LineEdit:
    """The new rules, with any earlier line that would contradict them rewritten."""
    label, target = " ".join(label.split()), " ".join(target.split())
    if action == "hide":
        wishes = [Rule("block", label, None, 0)]
    elif action == "add":
        wishes = [Rule("topic", label, label, 0, synonyms=tuple(synonyms))]
        if target:
            wishes.append(Rule("move", label, target, 0))
    else:
        wishes = [Rule(action, label, target or None, 0)]
    for shown in (target, label if action == "add" else ""):
        if shown and (rule := rules.matching(shown)) and rule.kind == "block":
            raise InputError(f"{shown!r} is hidden by `{rule}`. Remove that rule first.")

    add: list[str] = []
    remove = []
    for line in lines_of(rules):
        stated = _stated_in(line)
        kept = [rule for rule in stated if not _gives_way(rule, wishes[-1], rules)]
        if kept != stated:
            remove.append(line)
            add += map(_as_line, kept)
    add += map(_as_line, wishes)
    staying = _without(lines_of(rules), remove)
    return LineEdit(_without(list(dict.fromkeys(add)), staying), remove)


def _gives_way(rule: Rule, wish: Rule, rules: Rules) -> bool:
    if "topic" in (rule.kind, wish.kind):
        return False
    if "move" in (rule.kind, wish.kind):
        return (rule.kind, rule.key) == (wish.kind, wish.key)
    resolved = rules.matching(rule.phrase)
    if resolved is None or loose_key(resolved.label or "") != wish.key:
        return False
    if wish.kind == "block":
        return rule.key == wish.key
    # A rename back to an earlier label would close a circle.
    return rule.kind == "merge" and rule.key == loose_key(wish.label or "")


def _stated_in(line: str) -> list[Rule]:
    """Without the rule by which a merge's label stands for itself."""
    rules = parse_rules(line, "", skips_mistakes=True)
    return [rule for rule in rules if rule.kind != "merge" or rule.phrase != rule.label] or rules


def _as_line(rule: Rule) -> str:
    phrase = escaped(rule.phrase)
    if rule.is_pattern:
        phrase = phrase.replace("\\*", "*")
    synonyms = tuple(map(escaped, rule.synonyms))
    return str(replace(rule, phrase=phrase, label=rule.label and escaped(rule.label), synonyms=synonyms))


def _keys_in(line: str) -> set[str]:
    keys = set()
    for rule in _stated_in(line):
        keys.add(rule.key)
        if rule.label and rule.kind != "move":
            keys.add(loose_key(rule.label))
    return keys
