"""How the explorer reads a query, and shows a text."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from enricher.rules.rules import Rules
from enricher.search.label_filter import LONGEST_PATTERN, starting_as
from enricher.search.variants import Variants
from enricher.search.words import parse
from enricher.web.highlighting import Highlighter
from enricher.web.reading import paragraphs_of


@pytest.mark.parametrize(
    ("label", "language", "text", "expected"),
    [
        ("smartphone", "en", "Smart phones, a smart. Phone", ["Smart phones"]),
        ("heat pump", "en", "heatpumps preheat pumpkins", ["heatpumps"]),
        ("child", "en", "The children's childhood", ["children"]),
        ("virus", "en", "A virus, two viruses", ["virus", "viruses"]),
        ("World Health Organization", "en", "The WHO, who said so", ["WHO"]),
        ("US", "en", "The US told us", ["US"]),
        ("John Howard", "en", "Mr Howard met Howard Jones", ["Howard"]),
        ("Joyce Blake", "en", "Sir Peter Blake died. Mr Blake was shot, said Joyce Blake", ["Joyce Blake"]),
        ("Ann Lee", "en", "Ann Lee and Mr Lee. Mrs Lee spoke", ["Ann Lee"]),
        ("cafe", "en", "Two cafés, one cafe\u0301", ["cafés", "cafe\u0301"]),
        ("workers' union", "en", "The workers’ union", ["workers’ union"]),
        ("C++", "en", "C and C++", ["C++"]),
        ("car", "en", "Automobiles and cars", ["Automobiles", "cars"]),
        ("journal local", "fr", "Les journaux locaux", ["journaux locaux"]),
        ("热泵", "zh", "空气源热泵很好", ["热泵"]),
    ],
)
def test_a_label_is_found_however_the_text_writes_it(label, language, text, expected):
    mentions = Highlighter([label], language, Rules("merge: automobile => car"), [text]).mentions(text)
    assert [text[mention.start : mention.end] for mention in mentions] == expected


@pytest.mark.parametrize(
    ("stored", "shown"),
    [
        ("Write to jo@example.org or see https://example.org/a_b_c for more.", None),
        ("A List<String> needs no <script> tag, if 2 * 3 < 7.", None),
        (
            "<h1>Hi</h1><script>x()</script><p>See <a href=x>the <b>map</b></a>&amp;c.<br>End",
            ["Hi", "See the map&c.", "End"],
        ),
        ("&lt;p&gt;One&lt;/p&gt;&lt;p&gt;Two&lt;/p&gt;", ["One", "Two"]),
        (
            "# Hi\n\nSee [the **map**](https://x.org) and\nrun `a = 1`.\n\n- One",
            ["Hi", "See the map and run a = 1.", "One"],
        ),
    ],
)
def test_a_reader_sees_links_and_addresses_but_no_markup(stored, shown):
    assert paragraphs_of(stored) == (shown or [stored])


@pytest.mark.parametrize(
    ("typed", "meaning"),
    [
        ("Australia NOT cricket", "Australia & !cricket"),
        ("a OR b AND c -d", "a|b & c & !d"),
        ('NOT "b c" OR d', "!b c & !d"),
        ("to be or not", "to & be & or & not"),
        ("OR -5 al-qaeda - NOT", "OR & -5 & al-qaeda & - & NOT"),
    ],
)
def test_only_operators_in_capitals_with_something_to_act_on_are_operators(typed, meaning):
    assert (
        " & ".join("|".join("!" * term.is_excluded + term.text for term in terms) for terms in parse(typed)) == meaning
    )


@given(st.lists(st.text("abesoyéÉœßøAS", min_size=1, max_size=30), min_size=1, max_size=6), st.sampled_from(" -"))
def test_a_label_is_found_by_any_of_its_words_onward_within_the_engines_limit(words, gap):
    pattern = starting_as(" ".join(words[len(words) // 2 :]).lower(), Variants())
    assert len(pattern) <= LONGEST_PATTERN
    assert re.fullmatch(pattern, gap.join(words))
