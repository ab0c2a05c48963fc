"""Score names against spaCy's own recogniser, and time both. A set's lines have `entities` with `text` and `type`."""

import argparse
import re
import time
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import spacy

from benchmarks.data import Row, print_table, read_sets, texts_of
from enricher import Extractor, models
from enricher.methods.threads import one_thread

FACETS = {"person": "people", "organisation": "organisations", "place": "places"}
SPACY_LABELS = {"people": ("PERSON", "PER"), "organisations": ("ORG",), "places": ("GPE", "LOC")}
Names = dict[str, list[str]]


def name_f1(rows: list[Row], predicted: list[Names], top: int | None = None) -> float:
    """Over each document's different names of each type, in percent."""
    hits = total = 0
    for row, names in zip(rows, predicted, strict=True):
        for kind, facet in FACETS.items():
            wanted = _fullest(entity["text"] for entity in row["entities"] if entity["type"] == kind)
            given = _fullest(list(dict.fromkeys(names.get(facet, ())))[:top])
            hits, total = hits + len(wanted & given), total + len(wanted) + len(given)
    return 200 * hits / total


def _fullest(names: Iterable[str]) -> set[frozenset[str]]:
    """A name whose words all occur in a longer one is that one."""
    forms = {frozenset(re.findall(r"\w+(?:\+\+|#)?", name.lower())) - {"the", "s"} for name in names} - {frozenset()}
    return {form for form in forms if not any(form < other for other in forms)}


def by_spacy(rows: list[Row]) -> tuple[list[Names], float]:
    pipeline = spacy.load(models.install_recogniser(rows[0]["lang"]))
    start = time.process_time()
    found = [
        {facet: [name.text for name in text.ents if name.label_ in labels] for facet, labels in SPACY_LABELS.items()}
        for text in pipeline.pipe("\n\n".join(filter(None, texts_of(row))) for row in rows)
    ]
    return found, time.process_time() - start


def by_us(rows: list[Row], names: bool, top: int = 10) -> tuple[list[Names], float]:
    """The time is that of the whole extraction, keyphrases too, with no word known beforehand."""
    extractor = Extractor(names=names, top=top)
    extractor.extract("Paris", rows[0]["lang"])
    extractor.lexicon(rows[0]["lang"]).forget()
    start = time.process_time()
    found = [result.facets or {} for result in extractor.extract_many(map(texts_of, rows))]
    return found, time.process_time() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    table = []
    with one_thread():
        for name, rows in read_sets(parser.parse_args().folder).items():
            (theirs, their_time), (ours, our_time) = by_spacy(rows), by_us(rows, True)
            many, plain_time = by_us(rows, True, 100)[0], by_us(rows, False)[1]
            scores = name_f1(rows, theirs), name_f1(rows, theirs, 10), name_f1(rows, ours), name_f1(rows, many)
            table.append([name, *scores, their_time, our_time - plain_time, our_time])
    table.append(["Mean", *np.mean([row[1:] for row in table], axis=0).tolist()])
    scored = ["spaCy", "spaCy, first 10", "Ours, top 10", "Ours, top 100"]
    print_table(["Set", *scored, "CPU s: spaCy", "CPU s: our names", "CPU s: with keyphrases"], table)


if __name__ == "__main__":
    main()
