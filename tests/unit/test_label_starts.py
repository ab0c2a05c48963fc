"""A sweep skips the stored labels that no rule can match, by their first letters."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from enricher import models
from enricher.rules.label_matching import LabelMatcher, label_starts
from enricher.rules.rules import Rules

LANGUAGES = ["en", "fr"]
# Each group's words have the same key in one of the languages.
GROUPS = [
    ["mouse", "mice", "MICE"],
    ["man", "men", "Men"],
    ["PC", "PCs", "p-c"],
    ["oestrogen", "estrogen", "Oestrogens"],
    ["email", "e-mail", "E Mails"],
    ["İzmir", "İZMİR"],
    ["ßa", "ẞA"],
    ["οσ α", "ΟΣΑ", "οσα"],
    ["a"],
    ["机器"],
]


def is_read(label, rules):
    """Keyphrases are stored in lower case, letter by letter."""
    starts = tuple(label_starts(rules.all, LANGUAGES))
    return label.startswith(starts) and "".join(letter.lower()[0] for letter in label).startswith(starts)


@given(st.lists(st.sampled_from(GROUPS), min_size=1, max_size=2), st.sampled_from(["", " *", "*"]), st.data())
def test_no_label_that_a_rule_matches_is_skipped(extractor, groups, wildcard, data):
    def spelt():
        return data.draw(st.sampled_from(" -")).join(data.draw(st.sampled_from(group)) for group in groups)

    rules, label = Rules(f"block: {spelt()}{wildcard}"), spelt() + " x" * bool(wildcard)
    if LabelMatcher(rules, LANGUAGES).changing(label):
        assert is_read(label, rules)


@pytest.mark.parametrize("language", LANGUAGES)
def test_each_word_that_begins_otherwise_than_its_key_is_read(extractor, language):
    inflection = models.open_inflection(language)
    words = [word for word, key in inflection.listed_words() if word[:3] != key[:3]]
    assert words
    for word in words:
        assert is_read(word, Rules(f"block: {inflection.phrase_key(word)}")), word


def test_other_labels_are_skipped_unless_a_rule_begins_with_a_wildcard(extractor):
    assert not is_read("gas boiler", Rules("block: heat pump"))
    assert is_read("gas boiler", Rules("block: * pump"))
    assert label_starts(Rules("topic: heat pump").all, LANGUAGES) == []
