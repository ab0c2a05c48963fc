"""Score each set of a folder with its tagger, with none, and with YAKE."""

import argparse
from pathlib import Path

import yake

from benchmarks.data import print_table, read_sets, texts_of
from benchmarks.scoring import score
from benchmarks.untagged import UntaggedExtractor
from enricher import Extractor


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    sets = read_sets(parser.parse_args().folder)
    table: list[list] = [["`yrank`"], ["`yrank` with no tagger"], ["YAKE"]]
    for rows in sets.values():
        for line, extractor in zip(table, (Extractor(), UntaggedExtractor()), strict=False):
            found = [result.keyphrases for result in extractor.extract_many(map(texts_of, rows))]
            line.append(score(rows, found)["f1_at_10"])
        peer = yake.KeywordExtractor(lan=rows[0]["lang"], top=10)
        found = []
        for row in rows:
            found.append([phrase for phrase, _ in peer.extract_keywords(". ".join(texts_of(row)))])
        table[-1].append(score(rows, found)["f1_at_10"])
    print_table(["F1@10", *sets], table)


if __name__ == "__main__":
    main()
