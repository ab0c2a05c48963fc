"""Each of the paper's equations, on a text small enough to work out by hand:

sentence 0: solar panels cut bills            (4 words)
sentence 1: the NASA panels                   (3 words)
sentence 2: big Solar panels cut the costs    (6 words)
"""

from math import log, sqrt

import networkx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from enricher import Extractor
from enricher.methods.graph import as_networkx, solve_text_rank, text_rank
from enricher.methods.published import paper
from enricher.nlp.candidates import group, noun_phrases

TEXT = "solar panels cut bills. the NASA panels. big Solar panels cut the costs."
SOLAR, PANELS, NASA = 0, 1, 6
# The words that are not stop words occur 2, 3, 2, 1, 1, 1 and 1 times.
MEAN_PLUS_DEVIATION = 11 / 7 + sqrt(21 / 7 - (11 / 7) ** 2)
EXPECTED = {
    SOLAR: {
        "case": 1 / (1 + log(2)),
        "position": log(log(3 + 1)),
        "frequency": 2 / MEAN_PLUS_DEVIATION,
        # Left: big. Right: panels, cut, bills, panels, cut, the, costs.
        "relatedness": 1 + (1 / 1 + 5 / 7) * 2 / 3,
        "spread": 2 / 3,
        "information": (4 + 6) / 2 / (13 / 3),
    },
    PANELS: {
        "case": 0,
        "position": log(log(3 + 1)),
        "frequency": 3 / MEAN_PLUS_DEVIATION,
        # Left: solar, the, nasa, big, solar. Right: cut, bills, cut, the, costs.
        "relatedness": 1 + (4 / 5 + 4 / 5) * 3 / 3,
        "spread": 1,
        "information": 1,
    },
    NASA: {
        "case": 1,
        "position": log(log(3 + 1)),
        "frequency": 1 / MEAN_PLUS_DEVIATION,
        "relatedness": 1 + (1 + 1) * 1 / 3,
        "spread": 1 / 3,
        "information": 3 / (13 / 3),
    },
}


def equation_4(case, position, frequency, relatedness, spread, information):
    return relatedness * (position + information) / (case + frequency / relatedness + spread / relatedness)


@pytest.fixture
def document(extractor):
    return extractor.analyse(TEXT, "en")


@pytest.mark.parametrize("place", EXPECTED)
def test_word_features_and_equations_3_and_4(document, place):
    statistics = paper.paper_statistics(document)
    term = statistics.term_of[place]
    assert {name: getattr(statistics, name)[term] for name in EXPECTED[place]} == pytest.approx(EXPECTED[place])
    assert statistics.score()[term] == pytest.approx(equation_4(**EXPECTED[place]))


def test_a_phrase_sums_its_words_without_the_stop_words(document):
    statistics = paper.paper_statistics(document)
    the_nasa_panels = group(document, [(5, 8)])
    expected = equation_4(**EXPECTED[NASA]) + equation_4(**EXPECTED[PANELS])
    assert paper.phrase_statistic(the_nasa_panels, statistics, statistics.score()) == pytest.approx([expected])


def test_equation_5_keeps_absolute_cosines_above_the_threshold(document, monkeypatch):
    vectors = np.array([[1, 0], [0, 1], [-1, 0], [1, -1.5]])
    monkeypatch.setattr(document, "vectors_of", lambda places: vectors[list(places)])
    # The phrases are (1, 1), (-1, 0) and (1, -1.5); the first and the last have a cosine of only -0.196.
    weights = paper.similarity_weights(document, group(document, [(0, 2), (2, 3), (3, 4)]), [0, 1, 2])
    first, second = 1 / sqrt(2), 1 / sqrt(3.25)
    assert weights == pytest.approx(np.array([[0, first, 0], [first, 0, second], [0, second, 0]]))


def test_equation_6_on_a_path_and_a_lone_node():
    # b = 0.15 + 0.85 (a + c), a = 0.15 + 0.85 (3/4) b and c = 0.15 + 0.85 (1/4) b, so b = 0.405 / 0.2775.
    graph = networkx.Graph([("a", "b", {"weight": 0.9}), ("b", "c", {"weight": 0.3})])
    graph.add_node("lone")
    b = 0.405 / 0.2775
    assert text_rank(graph) == pytest.approx({"a": 0.15 + 0.6375 * b, "b": b, "c": 0.15 + 0.2125 * b, "lone": 0.15})


@given(st.integers(1, 12), st.integers(0, 1000))
def test_the_linear_solve_agrees_with_networkx(size, seed):
    upper = np.triu(np.random.default_rng(seed).random((size, size)), 1)
    weights = (upper + upper.T) * (upper + upper.T > 0.6)
    expected = list(text_rank(as_networkx(weights, range(size))).values())
    assert solve_text_rank(weights, np.ones(size)) == pytest.approx(expected, abs=1e-5)


def test_equation_7():
    assert paper.fuse(np.array([1.2]), np.array([2.0])) == pytest.approx([0.3 + 6])


def test_of_two_spellings_more_than_four_fifths_alike_the_later_is_dropped(extractor):
    document = extractor.analyse("We like the organisation. We like the organization. We like the organ.", "en")
    candidates = noun_phrases(document)
    kept = paper.choose_nodes(document, candidates, np.zeros(len(candidates)))
    assert [document.text_of(*candidates.span(phrase)) for phrase in kept] == ["organisation", "organ"]


@pytest.mark.parametrize(
    ("text", "language", "phrase"),
    [
        ("The old drain hose is leaking under the sink.", "en", "old drain hose"),
        ("La commune investit dans une centrale solaire depuis longtemps.", "fr", "centrale solaire"),
    ],
)
def test_the_method_runs_in_english_and_french(extractor, text, language, phrase):
    result = Extractor(method="yrank-paper").extract(text)
    assert result.language == language
    assert phrase in result.keyphrases
    assert result.scores == sorted(result.scores, reverse=True)
