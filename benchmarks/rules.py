"""Take away each hand-written rule and word list in turn: which cases then fail, and how F1@10 changes.

A rule that changes neither earns nothing, unless a unit test names what it is for.
"""

import argparse
from collections.abc import Iterator
from contextlib import AbstractContextManager
from pathlib import Path
from unittest.mock import patch

import numpy as np

from benchmarks.data import Row, print_table, read_set, read_sets, texts_of
from benchmarks.scoring import score
from enricher import Extractor, models
from enricher.nlp.lang.en import English

CASES = Path(__file__).parent.parent / "tests" / "unit" / "cases.jsonl"
CHARACTERS_OF_A_SET = 100_000
# By module: the rules that yield corrections or spans, and those that change the text.
YIELDING = {
    "nlp.roles": "_names _units _codes _citations _named_days _named_domains",
    "nlp.lang.en_syntax": "_around_numbers _missed_nouns _missed_verbs _joints _fresh_starts _linked_names _eponyms",
    "nlp.terms": "_models _bracketed _negated",
    "nlp.candidates": "negating_suffixes",
    "nlp.name_boundaries": "_keep_whole",
    "extraction.extractor": "mask_foreign_sentences",
}
REWRITING = {
    "nlp.pipeline": "dehyphenate",
    "preprocess.cleaning": "strip_closing strip_subject_marks strip_speakers strip_repeated_lines join_across_pages "
    "strip_formatting keep_prose",
    "preprocess.markup": "strip_commands strip_brackets _without_front_matter",
}
WORD_LISTS = (
    "generic_words filler_adjectives date_and_amount_words units titles not_stop_words not_plurals abbreviations"
)


def removals() -> Iterator[tuple[str, AbstractContextManager]]:
    for rules, stand_in in ((YIELDING, lambda *_: ()), (REWRITING, lambda text, *_, **__: text)):
        for module, names in rules.items():
            for name in names.split():
                yield name, patch(f"enricher.{module}.{name}", stand_in)
    for name in WORD_LISTS.split():
        yield name, patch.object(English, name, frozenset())


def passes(case: Row, phrases: list[str]) -> bool:
    found = {phrase.lower() for phrase in phrases}
    has_wanted = all(found.intersection(options) for options in case["any_of"])
    has_unwanted = any(fragment in "\0".join(found) for fragment in case["never"])
    has_twins = any(len(found.intersection(twins)) > 1 for twins in case["not_together"])
    return has_wanted and not has_unwanted and not has_twins and case["empty"] != bool(found)


def measure(cases: list[Row], sets: list[list[Row]]) -> tuple[set[str], float]:
    extractor = Extractor()
    results = extractor.extract_many(map(texts_of, cases))
    failed = {case["id"] for case, result in zip(cases, results, strict=True) if not passes(case, result.keyphrases)}
    scores = []
    for rows in sets:
        found = [result.keyphrases for result in extractor.extract_many(map(texts_of, rows))]
        scores.append(score(rows, found)["f1_at_10"])
    return failed, float(np.mean(scores))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+")
    sets = []
    for folder in parser.parse_args().folders:
        for rows in read_sets(folder).values():
            lengths = np.cumsum([len(row["text"]) for row in rows])
            if rows[0]["lang"] == "en":
                sets.append(rows[: lengths.searchsorted(CHARACTERS_OF_A_SET)])
    cases = [case for case in read_set(CASES) if case["lang"] == "en"]
    failing, baseline = measure(cases, sets)
    table = []
    for name, removal in removals():
        with removal:
            if name in WORD_LISTS:
                models.open_lexicon.cache_clear()
                models.open_inflection.cache_clear()
            failed, f1 = measure(cases, sets)
        table.append([name.strip("_"), f"{f1 - baseline:+.2f}", ", ".join(sorted(failed - failing))])
    print_table(["Without", "F1@10", "Cases that fail"], table)


if __name__ == "__main__":
    main()
