"""Refit the default method without each group of features, and score each fit on the test sets."""

import argparse
from pathlib import Path

import numpy as np

from benchmarks.data import print_table, read_sets, texts_of
from enricher import Extractor
from enricher.evaluation.matching import distinct, find_hits
from enricher.evaluation.metrics import measure
from enricher.keyphrases.selection import select
from enricher.methods.yrank.fusion import Fusion
from enricher.methods.yrank.ranker import RankerFeatures, extract_features, find_candidates
from enricher.nlp.document import Document
from training.fit_ranker import fit, fitting_examples

WITHOUT = {
    "Everything": (),
    "No semantic graph": ("graph",),
    "No word priors": ("prior",),
    "Neither, so no word vectors": ("graph", "prior"),
    "No word statistics": ("statistics",),
    "No context": ("context",),
    "Only statistics, frequency, position and form": ("graph", "prior", "context", "rarity"),
    "Those, and the semantic graph": ("prior", "context", "rarity"),
}


def f1_at_10(evidence: RankerFeatures, gold: list[str], fusion: Fusion) -> float:
    language = evidence.document.language.code
    phrases = [choice.label for choice in select(evidence.document, evidence.ranking(fusion), 10).choices]
    gold = distinct(gold, "stemmed", language)
    return 100 * measure(find_hits(phrases, gold, "stemmed", language, None), len(gold), 10)["f1"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds tune, collections and test")
    arguments = parser.parse_args()
    examples, extractor = fitting_examples(arguments.data), Extractor()
    tests = {
        name: [
            (extract_features([(document, candidates)])[0], row["keyphrases"])
            for row in rows
            if isinstance(document := extractor.analyse(texts_of(row), row["lang"]), Document)
            and (candidates := find_candidates(document))
        ]
        for name, rows in read_sets(arguments.data / "test").items()
    }
    table = []
    for title, groups in WITHOUT.items():
        fusion = Fusion.from_json(fit(examples, without=groups))
        scores = [float(np.mean([f1_at_10(*case, fusion) for case in cases])) for cases in tests.values()]
        table.append([title, *scores, f"{np.mean(scores):.2f}"])
    print_table(["F1@10", *tests, "Mean"], table)


if __name__ == "__main__":
    main()
