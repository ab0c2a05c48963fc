"""Time and memory against a document's length; memory over many documents with ever-new words; and start-up."""

import argparse
import random
import subprocess
import sys
import time
import tracemalloc
from itertools import islice
from pathlib import Path

import psutil

from benchmarks.cluster_setup import abstracts
from benchmarks.data import print_table, read_set, texts_of
from enricher import Extractor


def by_length(extractor: Extractor, texts: list[str]) -> None:
    rows = []
    for times in (1, 10, 100, 1000):
        documents = ["\n\n".join(texts[start : start + times]) for start in range(0, 1000, times)]
        extractor.lexicon("en").forget()
        start = time.process_time()
        for document in documents:
            extractor.extract(document)
        seconds = (time.process_time() - start) / len(documents)
        tracemalloc.start()
        extractor.extract(documents[-1])
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        rows.append([times, f"{len(documents[-1]):,}", 1000 * seconds, 1000 * seconds / times, peak / 10**6])
    print_table(["Abstracts joined", "Characters", "Milliseconds", "For each abstract", "Peak MB"], rows)


def over_many(extractor: Extractor, folder: Path, count: int) -> None:
    chance, rows = random.Random(0), []

    def with_new_words(row: dict) -> list[str]:
        coined = ("".join(chance.choices("abcdefghilmnoprstu", k=8)) for _ in range(10))
        return [*texts_of(row), "We compare it with the " + ", the ".join(coined) + " and others."]

    documents = map(with_new_words, abstracts(folder))
    for done in range(count // 10, count + 1, count // 10):
        for _ in extractor.extract_many(islice(documents, count // 10)):
            pass
        rows.append([f"{done:,}", psutil.Process().memory_info().rss // 10**6])
    print_table(["Documents, each with 11 new words", "Resident MB"], rows)


def start_up() -> None:
    start = time.monotonic()
    subprocess.run([sys.executable, "-m", "enricher", "extract", "-"], input=b"The heat pump is quiet.", check=True)
    print(f"`enricher extract` on one short document: {time.monotonic() - start:.1f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="labelled sets, with an inspec.jsonl of 1,000 abstracts")
    parser.add_argument("--documents", type=int, default=100_000)
    arguments = parser.parse_args()
    extractor = Extractor()
    start_up()
    over_many(extractor, arguments.folder, arguments.documents)
    by_length(extractor, [row["text"] for row in read_set(arguments.folder / "inspec.jsonl")])


if __name__ == "__main__":
    main()
