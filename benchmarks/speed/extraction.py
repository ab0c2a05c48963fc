"""Extraction from Python and from the command line, by CPU time."""

import random
import time
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice
from pathlib import Path

import psutil

from benchmarks.cluster_setup import abstracts, enricher
from benchmarks.data import Row, texts_of
from benchmarks.speed.bench import Bench
from benchmarks.speed.meters import Tool, in_fresh_process, megabytes, run, take_turns, timed
from benchmarks.speed.table import Measured, within_budget
from benchmarks.speed.yardsticks import python_yake, rate_of_yake, rust_yake
from enricher import Extractor

RATE = "a CPU-second"


def python(bench: Bench) -> Iterator[Measured]:
    rows, profile = bench.documents("abstracts"), bench.profile("abstracts")
    rates = in_fresh_process(_rates, rows, profile=profile)
    yield _against_yake(f"{len(rows):,} abstracts, with topics", rates, at_least=5)
    yield Measured("The same", rates["ours"], RATE, "`yake-rust`", rates["yake-rust"])
    rows = rows[: len(rows) // 4]
    yield _against_yake(f"{len(rows)} of them, keyphrases alone", in_fresh_process(_rates, rows))
    rates = in_fresh_process(_rates, rows, singly=True, profile=profile)
    yield _against_yake(f"{len(rows)}, with topics, calling `extract` for each", rates)
    for kind, title in (("articles", "news articles"), ("questions", "questions in HTML")):
        rows = bench.documents(kind)
        rates = in_fresh_process(_rates, rows, profile=bench.profile(kind))
        yield _against_yake(f"{len(rows):,} {title}, with topics", rates, at_least=5)
    rows = bench.documents("abstracts")[:500]
    whole, apart = (in_fresh_process(_milliseconds_each, rows, joined) for joined in (True, False))
    yield Measured(f"{len(rows)} abstracts as one text", whole, "ms each", "Apart", apart)


def names(bench: Bench) -> Iterator[Measured]:
    for kind, title in (("abstracts", "abstracts"), ("articles", "news articles")):
        every = bench.documents(kind)
        for rows in (every, every[: len(every) // 3]):
            rates = in_fresh_process(_rates, rows, profile=bench.profile(kind), names=True)
            yield _against_yake(f"{len(rows):,} {title}, with topics and names", rates, at_least=2)
    yield within_budget("`extract --names` on one sentence", _start_up("--names"), "s", 2)


def vocabulary(bench: Bench) -> Iterator[Measured]:
    rows, profile = bench.documents("reports"), bench.scratch / "vocabulary.profile"
    file = bench.data / "taxonomy" / "fao780.vocabulary.ttl"
    command = enricher("learn", bench.file_of("reports", rows), "--vocabulary", file, "--output", profile)
    learning = timed(lambda: run(command))
    rates = in_fresh_process(_rates, rows, profile=profile)
    yield _against_yake(f"{len(rows)} reports, in Python", rates)
    yield Measured("`learn` on those", learning.cpu, "CPU-s", "`yake`", len(rows) / rates["yake"])
    yield Measured("`extract` on one sentence", _start_up("--profile", profile), "s", "Without", _start_up())


def command(bench: Bench) -> Iterator[Measured]:
    rows = bench.documents("abstracts")
    line = enricher("extract", bench.file_of("command", rows), "--profile", bench.profile("abstracts"))
    rate = len(rows) / timed(lambda: run(line)).cpu
    yield Measured(
        f"`extract` on {len(rows):,} abstracts, with topics and its start", rate, RATE, "`yake`", rate_of_yake(rows)
    )
    yield within_budget("`extract` on one sentence", _start_up(), "s", 2)


def growth(bench: Bench) -> Iterator[Measured]:
    count = bench.scaled(100_000)
    peak = in_fresh_process(_peak_megabytes, bench.data / "test", count)
    yield within_budget(f"Memory over {count:,} abstracts with 11 new words each", peak, "MB", 400)


def _against_yake(name: str, rates: dict[str, float], at_least: float | None = None) -> Measured:
    return Measured(name, rates["ours"], RATE, "`yake`", rates["yake"], at_least)


def _rates(rows: Sequence[Row], singly: bool = False, **options: object) -> dict[str, float]:
    extractor = Extractor(**options)

    def ours(some: Sequence[Row]) -> object:
        if singly:
            return [extractor.extract(texts_of(row)) for row in some]
        return list(extractor.extract_many(map(texts_of, some)))

    tools: dict[str, Tool] = {"ours": ours, "yake": python_yake, "yake-rust": rust_yake}
    return {name: rate.cpu for name, rate in take_turns(tools, rows).items()}


def _milliseconds_each(rows: Sequence[Row], joined: bool) -> float:
    extractor, texts = Extractor(), [row["text"] for row in rows]
    extractor.extract("The heat pump is quiet.")
    start = time.process_time()
    list(extractor.extract_many(["\n\n".join(texts)] if joined else texts))
    return 1000 * (time.process_time() - start) / len(rows)


@cache
def _start_up(*flags: object) -> float:
    """The better of two, so that the files are cached."""
    line = enricher("extract", "-", *flags)
    return min(timed(lambda: run(line, input="Maria Lopez fitted a heat pump in Leeds.")).wall for _ in range(2))


def _peak_megabytes(folder: Path, count: int) -> float:
    chance, peak = random.Random(0), 0.0

    def with_new_words(row: Row) -> list[str]:
        coined = ("".join(chance.choices("abcdefghilmnoprstu", k=8)) for _ in range(10))
        return [*texts_of(row), "We compare it with the " + ", the ".join(coined) + " and others."]

    for number, _ in enumerate(Extractor().extract_many(map(with_new_words, islice(abstracts(folder), count)))):
        if number % 100 == 0:
            peak = max(peak, megabytes([psutil.Process()], "rss"))
    return peak
