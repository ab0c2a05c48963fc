"""Write the default method's phrases for each labelled set, alone and with a profile of the set, and score them."""

import argparse
from pathlib import Path

import numpy as np

from benchmarks.data import print_table, read_sets, texts_of
from benchmarks.held_out import weights_without
from benchmarks.scoring import score
from enricher import Extractor
from enricher.extraction.profile_learning import learn
from enricher.extraction.sampling import draw_sample
from enricher.settings import ExtractionSettings


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--held-out", type=Path, help="the folder of weights that were fitted without each collection")
    arguments = parser.parse_args()
    sets = read_sets(arguments.folder)
    ways = {
        "`yrank`": lambda rows: Extractor(),
        "`yrank` with a profile": lambda rows: Extractor(
            profile=learn(draw_sample((texts_of(row), None) for row in rows), ExtractionSettings())
        ),
    }
    table = []
    for title, make in ways.items():
        results = []
        for name, rows in sets.items():
            with weights_without(name, arguments.held_out):
                results.append(score(rows, [one.keyphrases for one in make(rows).extract_many(map(texts_of, rows))]))
        means = [
            float(np.mean([result[name] for result in results]))
            for name in ("f1_at_10", "f1_at_5", "facet_f1", "split")
        ]
        table.append([title, *(result["f1_at_10"] for result in results), *means])
    print_table(["F1@10", *sets, "Mean F1@10", "Mean F1@5", "Facet F1", "Split"], table)


if __name__ == "__main__":
    main()
