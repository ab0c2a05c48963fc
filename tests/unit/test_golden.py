"""Phrases may change only with `EXTRACTOR_VERSION`, and never for much the worse.

The sample is model-written and model-labelled. After raising the version, `python -m tests.unit.test_golden` records
the new phrases.
"""

import json
from pathlib import Path

import pytest

from enricher import Extractor
from enricher.evaluation.comparison import Labelled, evaluate
from enricher.methods import EXTRACTOR_VERSION

GOLDEN = Path(__file__).with_name("golden.json")
SAMPLE = [json.loads(line) for line in Path(__file__).with_name("labelled.jsonl").read_text().splitlines()]
# Processors round the tagger's sums differently.
TOLERANCE = 0.02


def scored_phrases(top):
    results = Extractor(top=top).extract_many([row["title"], row["text"]] for row in SAMPLE)
    return [dict(result.phrases) for result in results]


def test_phrases_change_only_with_the_extractors_version(extractor):
    golden = json.loads(GOLDEN.read_text())
    assert golden["version"] == EXTRACTOR_VERSION, "record the new version's phrases"
    for recorded, found in zip(golden["phrases"], scored_phrases(top=12), strict=True):
        assert {label: found.get(label) for label in recorded} == pytest.approx(recorded, abs=TOLERANCE)
        newcomers = [score for label, score in found.items() if label not in recorded]
        assert max(newcomers, default=0) < min(recorded.values()) + TOLERANCE


def test_quality_has_a_floor(extractor):
    documents = [Labelled([row["title"], row["text"]], row["keyphrases"], None, row["lang"]) for row in SAMPLE]
    scores = evaluate(extractor, documents, [5, 10], "stemmed", present_only=False)
    assert scores["f1_at_5"] > 55
    assert scores["f1_at_10"] > 50


if __name__ == "__main__":
    if GOLDEN.exists() and json.loads(GOLDEN.read_text())["version"] == EXTRACTOR_VERSION:
        raise SystemExit("Raise EXTRACTOR_VERSION first, so that jobs enrich their documents again.")
    GOLDEN.write_text(
        json.dumps({"version": EXTRACTOR_VERSION, "phrases": scored_phrases(6)}, indent=1, ensure_ascii=False)
    )
