"""Documents a CPU-second from raw text to phrases, beside yake and yake-rust, in one run.

Every document is seen once, and nothing is warm but the models. The tools take turns on each hundred documents, so that
a busy spell of the machine falls on all alike.
"""

import argparse
import time
from collections.abc import Callable
from pathlib import Path

import yake
import yake_rust

from benchmarks.data import Row, print_table, read_set, texts_of
from enricher import Extractor
from enricher.extraction.profile_learning import learn
from enricher.extraction.sampling import draw_sample
from enricher.settings import ExtractionSettings

TURN = 100


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", type=Path, nargs="+", help="JSON Lines files of one language")
    parser.add_argument("--singly", action="store_true", help="call `extract` for each document")
    parser.add_argument("--profile", action="store_true", help="with a profile and its topics, learnt beforehand")
    arguments = parser.parse_args()
    rows = [row for path in arguments.sets for row in read_set(path)]
    language = rows[0]["lang"]
    python, rust = yake.KeywordExtractor(lan=language, top=10), yake_rust.Yake(language=language)
    sample = draw_sample((texts_of(row),) for row in rows)
    ours = Extractor(profile=learn(sample, ExtractionSettings()) if arguments.profile else None)
    if lexicon := ours.lexicon(language):
        lexicon.forget()
    tools: dict[str, Callable[[list[Row]], object]] = {
        "enricher": lambda some: list(ours.extract_many(map(texts_of, some))),
        "yake": lambda some: [python.extract_keywords(". ".join(texts_of(row))) for row in some],
        "yake-rust": lambda some: [rust.get_n_best(". ".join(texts_of(row)), n=10) for row in some],
    }
    if arguments.singly:
        tools["enricher"] = lambda some: [ours.extract(texts_of(row)) for row in some]
    warm_up, *rows = rows
    seconds = dict.fromkeys(tools, 0.0)
    for tool in tools.values():
        tool([warm_up])
    for start in range(0, len(rows), TURN):
        for name, tool in tools.items():
            before = time.process_time()
            tool(rows[start : start + TURN])
            seconds[name] += time.process_time() - before
    table = [[name, round(len(rows) / spent), seconds["yake"] / spent] for name, spent in seconds.items()]
    print_table([f"{len(rows)} documents", "A CPU-second", "× yake"], table)


if __name__ == "__main__":
    main()
