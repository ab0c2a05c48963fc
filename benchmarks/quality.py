"""Write the default method's phrases for each labelled set, alone and with a profile of the set, and score them."""

import argparse
from pathlib import Path

import numpy as np

from benchmarks.data import print_table, read_sets, texts_of
from benchmarks.scoring import score
from enricher import Extractor
from enricher.extraction.learning import learn
from enricher.extraction.sampling import draw_sample
from enricher.settings import ExtractionSettings


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    sets = read_sets(parser.parse_args().folder)
    ways = {
        "`yrank`": lambda rows: Extractor(),
        "`yrank` with a profile": lambda rows: Extractor(
            profile=learn(draw_sample((texts_of(row), None) for row in rows), ExtractionSettings())
        ),
    }
    table = []
    for title, make in ways.items():
        results = [
            score(rows, [one.keyphrases for one in make(rows).extract_many(map(texts_of, rows))])
            for rows in sets.values()
        ]
        means = [
            float(np.mean([result[name] for result in results]))
            for name in ("f1_at_10", "f1_at_5", "facet_f1", "split")
        ]
        table.append([title, *(result["f1_at_10"] for result in results), *means])
    print_table(["F1@10", *sets, "Mean F1@10", "Mean F1@5", "Facet F1", "Split"], table)


if __name__ == "__main__":
    main()
