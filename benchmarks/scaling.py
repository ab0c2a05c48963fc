"""Time and memory against a document's length; memory over many documents with ever-new words; a profile; start-up."""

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
from enricher.extraction.profile_learning import learn
from enricher.extraction.sampling import draw_sample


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


def with_profile(alone: Extractor, texts: list[str]) -> None:
    """The two take turns on other documents than the profile's, whose words both have met."""
    learnt, others = texts[:500], texts[500:]
    footer = " Subscribe to the Acme Newsletter. We use tracking cookies under our privacy policy, as of 2026."
    profile = learn(draw_sample((text + footer, None) for text in learnt), alone.settings)
    seconds = {alone: 0.0, Extractor(profile=profile): 0.0}
    for extractor in seconds:
        list(extractor.extract_many(others))
    for start in [*range(0, len(others), 50)] * 2:
        for extractor in seconds:
            before = time.process_time()
            list(extractor.extract_many(others[start : start + 50]))
            seconds[extractor] += time.process_time() - before
    without, with_one = seconds.values()
    print(f"With a profile that has boilerplate: {without / with_one:.0%} of the rate without")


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
    texts = [row["text"] for row in read_set(arguments.folder / "inspec.jsonl")]
    by_length(extractor, texts)
    with_profile(extractor, texts)


if __name__ == "__main__":
    main()
