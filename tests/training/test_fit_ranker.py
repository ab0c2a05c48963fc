import json
from pathlib import Path

import numpy as np

from enricher.methods.yrank.fusion import Fusion
from training import fit_ranker
from training.examples import make_examples

SAMPLE = Path(__file__).parent.parent / "unit" / "labelled.jsonl"


def test_the_fitted_ranker_prefers_the_gold_that_it_saw(extractor, monkeypatch):
    monkeypatch.setattr(fit_ranker, "borrowed_priors", lambda fusion: {})
    rows = [row for row in map(json.loads, SAMPLE.read_text().splitlines()) if row["lang"] == "en"]
    # Half come three times, so that a profile shares some phrases and not others.
    sets = make_examples({"sample": rows + 2 * rows[::2]})
    fusion = Fusion.from_json(fit_ranker.fit(sets))
    found = [one.is_gold[one.extracted.log_odds_alone(fusion).argmax()] for one in sets["sample"].examples]
    assert np.mean(found) > 0.9
