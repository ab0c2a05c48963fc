"""The two extractors that ours is timed against."""

from collections.abc import Sequence

import yake
import yake_rust

from benchmarks.data import Row, texts_of
from benchmarks.speed.meters import take_turns

_PYTHON, _RUST = yake.KeywordExtractor(lan="en", top=10), yake_rust.Yake(language="en")
_ENOUGH_FOR_A_RATE = 500


def python_yake(rows: Sequence[Row]) -> None:
    for row in rows:
        _PYTHON.extract_keywords(". ".join(texts_of(row)))


def rust_yake(rows: Sequence[Row]) -> None:
    for row in rows:
        _RUST.get_n_best(". ".join(texts_of(row)), n=10)


def rate_of_yake(rows: Sequence[Row]) -> float:
    """Documents a CPU-second, on an even spread of these."""
    return take_turns({"yake": python_yake}, rows[:: max(len(rows) // _ENOUGH_FOR_A_RATE, 1)])["yake"].cpu
