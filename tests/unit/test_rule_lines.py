"""An editor's wishes as edits of a rules file."""

from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from enricher.errors import ConflictError, InputError
from enricher.rules.rule_lines import LineEdit, plan
from enricher.rules.rules import Rules

LABELS = st.sampled_from(["tv", "telly", "TV set", "a, b", "C*", "x => y", "#1 hit", 'say "hi"', "a\\b", "p;q"])


@pytest.mark.parametrize(
    ("before", "wish", "after"),
    [
        ("# Mine\r\nblock: a  # why", ("hide", "b\nblock: c", ""), "# Mine\nblock: a  # why\nblock: b block: c\n"),
        ("tv, telly => television", ("hide", "Television", ""), "tv, telly => television\nblock: Television\n"),
        ("protect: Go, Rust", ("hide", "Go", ""), "protect: Rust\nblock: Go\n"),
        ("merge: tv, telly => box", ("merge", "box", "tv"), "merge: telly => box\nmerge: box => tv\n"),
        ("move: golf, chess => sport", ("move", "chess", ""), "move: golf => sport\nmove: chess =>\n"),
    ],
)
def test_a_wish_rewrites_only_the_lines_that_stand_in_its_way(before, wish, after):
    assert plan(Rules(before), *wish).applied_to(Rules(before)).text == after


@given(st.lists(LABELS, min_size=2, max_size=8), st.booleans())
def test_renames_one_after_another_end_at_the_last_label_and_each_can_be_undone(labels, is_hidden):
    wishes = [("merge", old, new) for old, new in pairwise(labels) if old != new]
    rules = Rules()
    for wish in wishes + [("hide", labels[-1], "")] * is_hidden:
        edit = plan(rules, *wish)
        edited = edit.applied_to(rules)
        assert LineEdit(edit.remove, edit.add).applied_to(edited).version == rules.version
        rules = edited
    shown = {rule.label if (rule := rules.changing(label)) else label for label in labels}
    assert shown == {None if is_hidden else labels[-1]}


def test_a_line_that_is_gone_cannot_be_removed():
    with pytest.raises(ConflictError, match="no longer have `block: a`"):
        LineEdit([], ["block: a"]).applied_to(Rules("block: b"))


def test_a_merge_is_hidden_with_its_label_and_comes_back_with_it():
    merged = Rules("merge: boat => yacht")
    hidden = plan(merged, "hide", "yacht", "").applied_to(merged)
    assert hidden.changing("boats").label is None
    with pytest.raises(InputError, match="hidden by `block: yacht`"):
        plan(hidden, "merge", "ship", "yacht")
    assert LineEdit([], ["block: yacht"]).applied_to(hidden).changing("boats").label == "yacht"
