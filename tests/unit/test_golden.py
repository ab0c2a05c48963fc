"""Keyphrases, topics and names may change only with `EXTRACTOR_VERSION`, and never for much the worse.

A job takes a document for current while its text, settings, profile and the extractor's version are the same. So the
snapshot is made with stored profiles: learning may change freely, since it gives a new profile. After raising the
version, `python -m tests.unit.test_golden` records the new snapshot.

The cases and the labelled sample are model-written and model-labelled.
"""

import json
from pathlib import Path
from zlib import crc32

import pytest
from gensim.test.utils import datapath

from enricher import Extractor, models
from enricher.evaluation.comparison import Labelled, evaluate
from enricher.methods import EXTRACTOR_VERSION

HERE = Path(__file__).parent
GOLDEN = HERE / "golden"
SNAPSHOT = GOLDEN / "snapshot.jsonl"
# Processors round differently. On another kind than the one that recorded it, so many documents may differ.
SHARE_THAT_MAY_DIFFER = 0.03


def read_lines(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


SAMPLE = read_lines(HERE / "labelled.jsonl")
CASES = read_lines(HERE / "cases.jsonl")
NEWS = Path(datapath("lee_background.cor")).read_text().splitlines()
RUNS = ["cases", *(path.name for path in sorted(GOLDEN.glob("*.profile")))]


def extract(run):
    """The labels of each document of a run, by the document's name."""
    if run == "cases":
        for language in sorted({case["lang"] for case in CASES} & set(models.LANGUAGES)):
            models.install(language)
        texts = {row["id"]: [row["title"], row["text"]] for row in CASES}
        texts |= {f"sample {number}": [row["title"], row["text"]] for number, row in enumerate(SAMPLE)}
        extractor = Extractor(names=True)
    else:
        texts = {f"news {number}": text for number, text in enumerate(NEWS)}
        extractor = Extractor(profile=GOLDEN / run, names=True)
    results = extractor.extract_many(texts.values())
    return {
        name: {"language": result.language, "keyphrases": result.keyphrases, **(result.facets or {})}
        for name, result in zip(texts, results, strict=True)
    }


def arithmetic_checksum():
    """Equal on processors that round the tagger's sums and products of vectors alike."""
    lexicon = Extractor().lexicon("en")
    (words,) = lexicon.words(["the old ferry leaves the harbour when the morning fog has lifted"])
    vectors = lexicon.vectors.gather([word.vector for word in words])
    return crc32(lexicon.tagger.tag(words).tobytes() + (vectors @ vectors.T).tobytes())


def ignoring_order(labels):
    return {facet: sorted(values) if isinstance(values, list) else values for facet, values in labels.items()}


@pytest.mark.parametrize("run", RUNS)
def test_labels_change_only_with_the_extractors_version(extractor, run):
    header, *rows = read_lines(SNAPSHOT)
    assert header["version"] == EXTRACTOR_VERSION, "record the new version's snapshot"
    recorded = {name: labels for own_run, name, labels in rows if own_run == run}
    found = extract(run)
    assert found.keys() == recorded.keys()
    if header["arithmetic"] == arithmetic_checksum():
        assert found == recorded
    else:
        changed = [name for name in found if ignoring_order(found[name]) != ignoring_order(recorded[name])]
        assert len(changed) <= SHARE_THAT_MAY_DIFFER * len(found), changed


def test_quality_has_a_floor(extractor):
    documents = [Labelled([row["title"], row["text"]], row["keyphrases"], None, row["lang"]) for row in SAMPLE]
    scores = evaluate(extractor, documents, [5, 10], "stemmed", present_only=False)
    assert scores["f1_at_5"] > 55
    assert scores["f1_at_10"] > 50


def record():
    rows = [[run, name, labels] for run in RUNS for name, labels in extract(run).items()]
    if SNAPSHOT.exists():
        header, *earlier = read_lines(SNAPSHOT)
        found = {(run, name): labels for run, name, labels in rows}
        has_changed = any(found.get((run, name), labels) != labels for run, name, labels in earlier)
        if has_changed and header["version"] == EXTRACTOR_VERSION:
            raise SystemExit("Raise EXTRACTOR_VERSION first, so that jobs enrich their documents again.")
    header = {"version": EXTRACTOR_VERSION, "arithmetic": arithmetic_checksum()}
    lines = [json.dumps(row, ensure_ascii=False) + "\n" for row in [header, *rows]]
    SNAPSHOT.write_text("".join(lines), encoding="utf-8")


if __name__ == "__main__":
    record()
