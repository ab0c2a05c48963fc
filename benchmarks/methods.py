"""Score every method on each labelled set, time it on one of them, and draw quality against speed."""

import argparse
import json
import time
from pathlib import Path

import numpy as np

from benchmarks.chart import quality_against_speed
from benchmarks.data import Row, print_table, read_sets, texts_of
from benchmarks.scoring import score
from enricher import Extractor
from enricher.extraction.profile_learning import learn
from enricher.extraction.sampling import draw_sample
from enricher.methods import METHOD_PARTS, method_names, needed_parts
from enricher.nlp.document import Document
from enricher.settings import ExtractionSettings

MEANS = {"f1_at_10": "Mean F1@10", "f1_at_5": "Mean F1@5", "facet_f1": "Facet F1", "split": "Split"}
TIMINGS = 3


def extractors_for(rows: list[Row]) -> dict[str, Extractor]:
    """As in `enricher eval`, only the methods that need a profile get one, learnt from the set's text."""
    sample = draw_sample((texts_of(row), None) for row in rows)
    profile = learn(sample, ExtractionSettings(), method_parts=METHOD_PARTS)
    return {name: Extractor(name, profile=profile if needed_parts(name) else None) for name in method_names()}


def predict(extractors: dict[str, Extractor], rows: list[Row]) -> dict[str, list[list[str]]]:
    """Each method's phrases for each row. The text is analysed once with the profile, and once without."""
    analysed, predicted = {}, {}
    for name, extractor in extractors.items():
        if extractor.profile not in analysed:
            analysed[extractor.profile] = [extractor.analyse(texts_of(row)) for row in rows]
        predicted[name] = [
            [choice.label for choice in extractor.choose([one])[0][1].choices] if isinstance(one, Document) else []
            for one in analysed[extractor.profile]
        ]
    return predicted


def speeds_of(extractors: dict[str, Extractor], rows: list[Row]) -> dict[str, float]:
    """Documents a CPU-second from raw text, at best. The methods take turns, so that a busy spell hits all alike."""
    seconds = dict.fromkeys(extractors, np.inf)
    for _ in range(TIMINGS):
        for name, extractor in extractors.items():
            start = time.process_time()
            list(extractor.extract_many(map(texts_of, rows)))
            seconds[name] = min(seconds[name], time.process_time() - start)
    return {name: len(rows) / taken for name, taken in seconds.items()}


def write_predictions(path: Path, rows: list[Row], predicted: list[list[str]]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    lines = (json.dumps({"id": row["id"], "keyphrases": own}) for row, own in zip(rows, predicted, strict=True))
    path.write_text("\n".join(lines) + "\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--timed", default="inspec", help="the set to time the methods on")
    parser.add_argument("--chart", type=Path, help="write the chart to this SVG file")
    parser.add_argument("--predictions", type=Path, help="write the phrases to METHOD/SET.jsonl in this folder")
    arguments = parser.parse_args()
    sets = read_sets(arguments.folder)
    if arguments.timed not in sets:
        parser.error(f"--timed must be one of {', '.join(sets)}")
    results: dict[str, list[dict[str, float]]] = {name: [] for name in method_names()}
    for title, rows in sets.items():
        extractors = extractors_for(rows)
        for name, predicted in predict(extractors, rows).items():
            results[name].append(score(rows, predicted))
            if arguments.predictions:
                write_predictions(arguments.predictions / name / f"{title}.jsonl", rows, predicted)
        if title == arguments.timed:
            speeds = speeds_of(extractors, rows)
    means = {name: [float(np.mean([one[mean] for one in own])) for mean in MEANS] for name, own in results.items()}
    table = [
        [f"`{name}`", *(one["f1_at_10"] for one in results[name]), *means[name], f"{round(speeds[name], -1):,.0f}"]
        for name in sorted(means, key=lambda name: -means[name][0])
    ]
    print_table(["F1@10", *sets, *MEANS.values(), "Documents a second"], table)
    if arguments.chart:
        points = {name: (speeds[name], means[name][0]) for name in means}
        arguments.chart.write_text(quality_against_speed(points, "yrank", arguments.timed, len(sets)))


if __name__ == "__main__":
    main()
