"""An editor's wish as lines to add to a job's rules file and to remove from it. The rest of the file stays as it is."""

from dataclasses import dataclass, replace
from typing import Literal

from enricher.errors import ConflictError
from enricher.rules.rule import Rule, escaped, loose_key
from enricher.rules.rules import Rules
from enricher.rules.rules_file import parse_rules

Action = Literal["hide", "merge", "move"]


@dataclass(frozen=True)
class LineEdit:
    add: list[str]
    remove: list[str]

    def applied_to(self, rules: Rules) -> Rules:
        """It suits any version of the rules that still has the lines to remove, so others' edits are kept."""
        for line in set(self.remove) - set(lines_of(rules)):
            raise ConflictError(f"The rules no longer have `{line}`. Someone has changed them meanwhile.")
        kept = [line for line in rules.text.splitlines() if line.strip() not in self.remove]
        present = {line.strip() for line in kept}
        return Rules("".join(f"{line}\n" for line in [*kept, *(line for line in self.add if line not in present)]))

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


def plan(rules: Rules, action: Action, label: str, target: str) -> LineEdit:
    """The new rule, with any earlier line that would contradict it rewritten."""
    label, target = " ".join(label.split()), " ".join(target.split())
    wish = Rule("block", label, None, 0) if action == "hide" else Rule(action, label, target or None, 0)
    shown_as_label = {rule.key for rule in rules.all if rule.kind != "move" and loose_key(rule.label or "") == wish.key}

    def successor(rule: Rule) -> Rule | None:
        if rule.kind == "topic":
            return rule
        if rule.kind == "move" or wish.kind == "move":
            return None if (rule.kind, rule.key) == (wish.kind, wish.key) else rule
        if rule.key not in shown_as_label:
            return rule
        if wish.kind == "block":
            return replace(rule, kind="block", label=None)
        # A rename back to an earlier label would close a circle.
        return None if rule.kind == "merge" and rule.key == loose_key(target) else rule

    add, remove = [], []
    for line in lines_of(rules):
        stated = _stated_in(line)
        if (successors := list(map(successor, stated))) != stated:
            remove.append(line)
            add += [_as_line(rule) for rule in successors if rule]
    kept = set(lines_of(rules)) - set(remove)
    return LineEdit([line for line in dict.fromkeys([*add, _as_line(wish)]) if line not in kept], remove)


def _stated_in(line: str) -> list[Rule]:
    """Without the rule by which a merge's label stands for itself."""
    rules = parse_rules(line, "", skips_mistakes=True)
    return [rule for rule in rules if rule.kind != "merge" or rule.phrase != rule.label] or rules


def _as_line(rule: Rule) -> str:
    phrase = escaped(rule.phrase).replace("\\*", "*") if rule.is_pattern else escaped(rule.phrase)
    return str(replace(rule, phrase=phrase, label=rule.label and escaped(rule.label)))
