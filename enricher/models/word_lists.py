"""A language's word frequencies and stop words, as `Lexicon` reads them."""

import json
from collections.abc import Iterable, Mapping
from itertools import groupby
from pathlib import Path

import wordfreq

from enricher.nlp.table import WordTable


def wordfreq_zipf(code: str, size: str) -> dict[str, float]:
    """Words by how common they are, commonest first: log10 of their count in a billion words."""
    bins = wordfreq.read_cBpack(wordfreq.available_languages(size)[code])
    zipf: dict[str, float] = {}
    for centibels, words in enumerate(bins):
        zipf.update(dict.fromkeys(words, 9 - centibels / 100))
    return zipf


def listed_zipf(code: str, most: int) -> dict[str, float]:
    """The commonest words that have no digit and no space."""
    listed = {}
    for word, zipf in wordfreq_zipf(code, "best").items():
        if not any(character.isdecimal() or character.isspace() for character in word):
            listed[word] = zipf
            if len(listed) == most:
                break
    return listed


def save_words(folder: Path, stop_words: Iterable[str], zipf: Mapping[str, float]) -> None:
    by_zipf = [[round(value, 2), " ".join(words)] for value, words in groupby(zipf, zipf.__getitem__)]
    stop = sorted({word.replace("’", "'") for word in stop_words})
    (folder / "words.json").write_text(json.dumps({"stop": stop, "by_zipf": by_zipf}), encoding="utf-8")
    WordTable.save(folder, "capitalised", {})
