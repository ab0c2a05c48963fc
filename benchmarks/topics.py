"""Score topics on tagged collections: learnt from the text, for a given list, and from the first half's tags."""

import argparse
from collections import Counter
from pathlib import Path

import numpy as np

from benchmarks.data import Row, print_table, read_sets, texts_of
from benchmarks.held_out import weights_without
from enricher import Extractor
from enricher.evaluation.matching import stem_key
from enricher.evaluation.topics import WANTED_FROM, score_topics
from enricher.extraction.profile_learning import learn
from enricher.extraction.sampling import draw_sample
from enricher.files.vocabulary import read_vocabulary
from enricher.profile.profile import Profile
from enricher.profile.topics import ANY_LANGUAGE, Topic, TopicSource
from enricher.settings import ExtractionSettings

GIVEN = ("nothing", "list", "tags")


def tags_of(rows: list[Row]) -> list[set[str]]:
    key = stem_key(rows[0]["lang"])
    return [{key(tag) for tag in row["keyphrases"]} - {""} for row in rows]


def learn_profile(rows: list[Row], given: str, vocabulary: list[Topic]) -> Profile:
    key = stem_key(rows[0]["lang"])
    if given == "list" and not vocabulary:
        sizes = Counter(tag for own in tags_of(rows) for tag in own)
        labels = {key(tag): tag for row in rows for tag in row["keyphrases"] if sizes[key(tag)] >= WANTED_FROM}
        vocabulary = [Topic(label, {ANY_LANGUAGE: [label]}) for label in labels.values()]
    learnt = rows[: len(rows) // 2] if given == "tags" else rows
    sample = draw_sample((texts_of(row), None, row["keyphrases"] if given == "tags" else []) for row in learnt)
    source = TopicSource(vocabulary, "keyphrases" if given == "tags" else None)
    return learn(sample, ExtractionSettings(), topics=source)


def score(rows: list[Row], given: str, vocabulary: list[Topic]) -> dict[str, float]:
    key = stem_key(rows[0]["lang"])
    judged = range(len(rows) // 2 if given == "tags" else 0, len(rows))
    extractor = Extractor(profile=learn_profile(rows, given, vocabulary))
    results = extractor.extract_many(texts_of(rows[place]) for place in judged)
    return score_topics(
        tags_of(rows), {at: set(map(key, one.facets["topics"])) for at, one in zip(judged, results, strict=True)}
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--given", choices=GIVEN, nargs="+", default=GIVEN)
    parser.add_argument("--vocabulary", type=Path)
    parser.add_argument("--held-out", type=Path, help="the folder of weights that were fitted without each collection")
    arguments = parser.parse_args()
    sets, table = read_sets(arguments.folder), []
    vocabulary = read_vocabulary(arguments.vocabulary) if arguments.vocabulary else []
    for given in arguments.given:
        results = []
        for name, rows in sets.items():
            with weights_without(name, arguments.held_out):
                results.append(score(rows, given, vocabulary))
        means = [float(np.mean([result[name] for result in results])) for name in results[0]]
        table.append([given, *(result["topic_f1"] for result in results), *means])
    print_table(["Given", *sets, "Mean topic F1", "Click recall", "Click precision"], table)


if __name__ == "__main__":
    main()
