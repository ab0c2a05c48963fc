"""Find the words of a language that is written with no spaces."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

# A run of Han, kana, Thai, Lao, Burmese or Khmer, or else a chunk of another script.
_SCRIPTS = r"\u3040-\u30ff\u3400-\u9fff\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff"
_RUN = re.compile(rf"([{_SCRIPTS}]{{1,500}})|[^\s{_SCRIPTS}]+")


def open_segmenter(code: str, folder: Path) -> Callable[[str], list[str]]:
    """The one that the model's tagger was trained with, if it has one. Otherwise ICU's, which works by a dictionary."""
    if (folder / "tokenizer").is_dir():
        from spacy.lang.zh import Chinese

        tokenizer: Any = Chinese.from_config({"nlp": {"tokenizer": {"segmenter": "pkuseg"}}}).tokenizer
        tokenizer.from_disk(folder / "tokenizer")
        return partial(_segment, tokenizer.pkuseg_seg.cut)
    from icu4py.breakers import WordBreaker

    return partial(_segment, lambda run: list(WordBreaker(run, code)))


def _segment(cut: Callable[[str], list[str]], block: str) -> list[str]:
    words: list[str] = []
    for run in _RUN.finditer(block):
        if run[1]:
            words += cut(run[1])
        else:
            words.append(run[0])
    return words
