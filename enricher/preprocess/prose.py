"""Whether a line is prose, and not code, a log, a header, a directive, a citation or a caption's timing.

A logistic regression decides, from the line's character shapes and its first and last words, so it needs no language.
`training/fit_prose.py` fits it.
"""

from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from zlib import crc32

import numpy as np

BUCKETS = 2**15
# So much of a line is read.
_LONGEST_SAMPLE = 120
_NGRAM_LENGTHS = (1, 3, 5)
_MULTIPLIER = np.uint32(0x9E3779B1)
# A first or last word counts as so many n-grams.
_WORD_WEIGHT = 3.0
# In log-odds. To lose prose is worse than to keep noise.
THRESHOLD = -0.5
_SURELY_PROSE = 2.0
_WORDS_IN_A_SENTENCE = 6


class _Shapes(dict[int, str]):
    """For `str.translate`. Punctuation in ASCII stays as it is."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        if character.isdigit():
            shape = "0"
        elif character.isupper():
            shape = "A"
        elif character.isascii() and not character.isalpha():
            shape = character
        else:
            # Chinese and Japanese have no spaces, and so other n-grams.
            shape = "c" if character >= "\u2e80" else "a"
        self[code] = shape
        return shape


_SHAPES = _Shapes()


def line_features(lines: Sequence[str]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """A sparse matrix as rows, columns and values, with a row for each line."""
    samples = [line.strip()[:_LONGEST_SAMPLE] for line in lines]
    shapes = np.frombuffer(("\n" + "\n".join(samples) + "\n").translate(_SHAPES).encode(), np.uint8)
    # A run of one shape is cut to three.
    repeats = shapes[1:] == shapes[:-1]
    is_kept = np.ones(len(shapes), bool)
    is_kept[3:] = ~(repeats[2:] & repeats[1:-1] & repeats[:-2]) | (shapes[3:] == ord("\n"))
    shapes = shapes[is_kept]
    line_of = np.cumsum(shapes == ord("\n")) - 1

    rows = []
    columns = []
    hashes = np.zeros(len(shapes) + 1, np.uint32)
    for length in range(1, max(_NGRAM_LENGTHS) + 1):
        hashes = (hashes[:-1] + shapes[length - 1 :]) * _MULTIPLIER
        if length in _NGRAM_LENGTHS:
            # An n-gram may hold the line ends on either side of its line, but no more.
            first = line_of[: len(hashes)]
            before_last = line_of[max(length - 2, 0) :][: len(hashes)]
            is_inside = (first == before_last) & (first < len(lines))
            rows.append(first[is_inside])
            columns.append(hashes[is_inside] >> 17)
    ngram_rows = np.concatenate(rows)
    ngram_values = 1 / np.sqrt(np.bincount(ngram_rows, minlength=len(lines)))[ngram_rows]

    words = []
    for sample in samples:
        lower = sample.lower().encode(errors="replace")
        words.append(crc32(lower.partition(b" ")[0]) % BUCKETS)
        words.append(crc32(lower.rpartition(b" ")[2], 1) % BUCKETS)
    return (
        np.concatenate([ngram_rows, np.arange(len(words)) // 2]),
        np.concatenate([*columns, np.array(words, np.uint32)]),
        np.concatenate([ngram_values, np.full(len(words), _WORD_WEIGHT**0.5 / 2)]),
    )


def prose_log_odds(lines: Sequence[str]) -> np.ndarray:
    rows, columns, values = line_features(lines)
    weights = _fitted_weights()
    return np.bincount(rows, weights[columns] * values, len(lines)) + weights[-1]


def keep_prose(lines: Sequence[str]) -> list[str]:
    """The same lines, with those that are no prose left empty."""
    kept = list(lines)
    indices = [index for index, line in enumerate(lines) if len(line) > 1]
    if indices:
        for row in (prose_log_odds([lines[index] for index in indices]) < THRESHOLD).nonzero()[0].tolist():
            kept[indices[row]] = ""
    return kept


def is_surely_prose(text: str) -> bool:
    """For text that its markup calls code: it must read as whole sentences."""
    lines = [line for line in text.split("\n") if line.strip()]
    words = text.split()
    if len(words) < _WORDS_IN_A_SENTENCE or not any(word[-1] in ".!?" and word[-2:-1].isalpha() for word in words):
        return False
    return bool(np.average(prose_log_odds(lines), weights=list(map(len, lines))) > _SURELY_PROSE)


@cache
def _fitted_weights() -> np.ndarray:
    """One for each bucket, and then the bias."""
    with files("enricher.preprocess").joinpath("prose_weights.npz").open("rb") as file, np.load(file) as stored:
        return stored["weights"].astype(np.float32)
