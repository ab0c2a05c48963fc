"""Check the English singulars against WordNet's nouns, such as those of Debian's `wordnet-base`."""

import argparse
import re
from collections import defaultdict
from pathlib import Path

import wordfreq

from benchmarks.data import print_table
from enricher import models


def regular_plurals(noun: str) -> list[str]:
    if re.search("[^aeiou]y$", noun):
        return [noun[:-1] + "ies"]
    if re.search("(?:ch|o)$", noun):
        return [noun + "s", noun + "es"]
    if noun.endswith("man"):
        return [noun + "s", noun[:-3] + "men"]
    return [noun + ("es" if re.search("(?:s|x|z|sh)$", noun) else "s")]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wordnet", type=Path, help="the folder with index.noun and noun.exc")
    folder = parser.parse_args().wordnet
    entries = (line.partition(" ")[0] for line in (folder / "index.noun").read_text().splitlines())
    nouns = {noun for noun in entries if noun.isalpha() and len(noun) > 2}
    singulars = defaultdict(set)
    for noun in nouns:
        for plural in regular_plurals(noun):
            singulars[plural].add(noun)
    for plural, *bases in map(str.split, (folder / "noun.exc").read_text().splitlines()):
        singulars[plural].update(bases)
    in_use = [word for word in singulars if word.isalpha() and wordfreq.zipf_frequency(word, "en")]
    groups = {
        "Plurals in use": in_use,
        "Plurals of at least one word in a million": [w for w in in_use if wordfreq.zipf_frequency(w, "en") >= 3],
        "Nouns that are no plural": sorted(nouns - singulars.keys()),
    }
    singular, rows = models.open_inflection("en").singular, []
    for name, words in groups.items():
        kept = sum(singular(word) == word for word in words)
        wrong = [f"{word} > {singular(word)}" for word in words if singular(word) not in {word, *singulars[word]}]
        rows.append([name, len(words), kept, len(wrong), 1000 * len(wrong) / len(words)])
        print(f"{name}: {', '.join(wrong[:100])}\n")
    print_table(["", "Words", "Left as written", "Wrong", "Wrong in 1,000"], rows)


if __name__ == "__main__":
    main()
