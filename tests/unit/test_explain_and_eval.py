import json
from math import log

import networkx
import pytest

from enricher import Extractor
from enricher.evaluation.matching import find_hits
from enricher.evaluation.metrics import measure
from enricher.extraction.explanation import explain
from tests.support.commands import enricher

TEXT = "A heat pump replaces the gas boiler. The heat pump warms the radiators, and the old heating system goes."


@pytest.mark.parametrize(("method", "scale"), [("yrank", lambda p: log(p / (1 - p))), ("yrank-paper", float)])
def test_the_parts_add_up_to_the_score(extractor, method, scale):
    result = explain(Extractor(method=method), TEXT)
    assert [entry.phrase for entry in result.phrases] == Extractor(method=method).extract(TEXT).keyphrases
    for entry in result.phrases:
        assert result.base + sum(entry.parts.values()) == pytest.approx(
            scale(entry.score / entry.nesting_discount), abs=0.01
        )


def test_explain_shows_places_and_neighbours_and_exports_the_graph(extractor, tmp_path):
    done = enricher("explain", "-", "--json", "--graph", tmp_path / "graph.graphml", stdin=TEXT)
    best = json.loads(done.stdout)["phrases"][0]
    assert (best["phrase"], [place["sentence"] for place in best["occurrences"]]) == ("heat pump", [1, 2])
    assert "gas boiler" in best["neighbours"]
    assert networkx.read_graphml(tmp_path / "graph.graphml").has_edge("heat pump", "gas boiler")
    assert "A [heat pump] replaces" in enricher("explain", "-", stdin=TEXT).stdout


def test_metrics_on_a_list_worked_out_by_hand():
    # Three gold phrases, found at ranks 2 and 4, with one and two misses above them.
    assert measure([False, True, False, True, False, True], gold_count=3, k=5) == pytest.approx(
        {
            "precision": 2 / 5,
            "recall": 2 / 3,
            "f1": 0.5,
            "mrr": 1 / 2,
            "map": (1 / 2 + 2 / 4) / 3,
            "bpref": (2 / 3 + 1 / 3) / 3,
        }
    )


@pytest.mark.parametrize(("matching", "count"), [("exact", 1), ("stemmed", 2), ("fuzzy", 3), ("embedding", 4)])
def test_each_matching_is_looser_than_the_last_and_uses_a_gold_phrase_once(extractor, matching, count):
    predicted = ["Heat-Pump", "boilers", "colour scheme", "doctor", "heat pump", "banana"]
    gold = ["heat pump", "boiler", "color scheme", "physician"]
    hits = find_hits(predicted, gold, matching, "en", extractor.lexicon("en").vectors)
    assert hits == [True] * count + [False] * (6 - count)


def test_eval_compares_methods_on_all_gold_or_on_what_is_present(extractor):
    labelled = json.dumps({"text": TEXT, "keyphrases": ["heat pumps", "climate policy"]})

    def recall(*flags):
        done = enricher("eval", "-", "--method", "yrank,yrank-paper", "--json", *flags, stdin=labelled)
        return {name: result["recall_at_10"] for name, result in json.loads(done.stdout)["methods"].items()}

    assert recall() == {"yrank": 50, "yrank-paper": 50}
    assert recall("--present-only") == {"yrank": 100, "yrank-paper": 100}
    assert "Bpref@10" in enricher("eval", "-", stdin=labelled).stdout
    assert "Did you mean 'keyphrases'" in enricher("eval", "-", "--gold-field", "keyphrase", stdin=labelled).stderr
