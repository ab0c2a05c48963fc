"""The rules that the subject scheme's files must keep."""

from collections import Counter, defaultdict

import pytest

from enricher.subjects.scheme import load_scheme
from enricher.topics.learning.roots import MOST_ROOTS
from enricher.topics.tree import LEVELS

TRANSLATED = ["de", "es", "fr", "it", "nl", "pt", "zh"]


def test_each_subject_has_a_name_of_its_own_and_fits_the_tree():
    names = Counter(subject.name for subject in load_scheme())
    assert [name for name, count in names.items() if count > 1] == []
    assert max(len(list(subject.ancestors())) for subject in load_scheme()) < LEVELS
    assert sum(not subject.broader for subject in load_scheme()) < 1.2 * MOST_ROOTS


def test_a_form_that_two_subjects_share_is_marked_as_ambiguous():
    subjects = defaultdict(set)
    for subject in load_scheme():
        wording = subject.wordings["en"]
        for form in set(wording.forms) - set(wording.ambiguous):
            subjects[form].add(subject.name)
    assert {form: names for form, names in subjects.items() if len(names) > 1} == {}


@pytest.mark.parametrize("language", TRANSLATED)
def test_the_roots_and_every_subject_above_a_translated_one_are_translated(language):
    translated = {subject for subject in load_scheme() if language in subject.wordings}
    needed = {subject.root for subject in load_scheme()}
    for subject in translated:
        needed.update(subject.ancestors())
    assert [subject.name for subject in needed - translated] == []
