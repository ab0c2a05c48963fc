"""Part-of-speech tagging with a spaCy model's weights, run in 8 bits by ONNX Runtime."""

import json
import re
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

import numpy as np
import onnxruntime

from enricher.text.hashing import four_hashes, string_id
from enricher.text.table import WordTable

if TYPE_CHECKING:
    from enricher.text.lexicon import Word

# Noun, name, adjective, -ing form, participle, verb, adverb, number, preposition, article, other word, punctuation.
CLASSES = "NPAGDVR#ITO."
# How many words on each side the network sees: four layers, each one word wider.
CONTEXT = 4
_WINDOW = 1000
_LONG_RUN = re.compile(r"(.)\1{4,}")


class Tagger(Protocol):
    def embed(self, forms: Sequence[str], spaces: Sequence[bool]) -> list[bytes]:
        """Compute what depends on the word alone, for the lexicon to keep."""

    def tag(self, words: Sequence["Word"]) -> np.ndarray:
        """Return each word's probability of each of `CLASSES`."""


class _Shapes(dict[int, str]):
    def __missing__(self, code: int) -> str:
        letter = chr(code)
        return ("X" if letter.isupper() else "x") if letter.isalpha() else "d" if letter.isdigit() else letter


_SHAPES = _Shapes()
_SHAPES.update({code: _SHAPES[code] for code in range(0x250)})
_common_string_id = lru_cache(maxsize=20_000)(string_id)


class FastTagger:
    def __init__(self, folder: Path) -> None:
        description = json.loads((folder / "tagger.json").read_text(encoding="utf-8"))
        self._norms: dict[str, str] = description["norms"]
        self._symbols: dict[str, int] = description["symbols"]
        self._columns = [_FEATURES.index(name) for name in description["features"]]
        self._seeds = np.array(description["seeds"], np.uint64)
        self._sizes = np.array(description["sizes"], np.uint32)[:, None]
        self._offsets = np.array(description["offsets"], np.uint32)[:, None]
        self._static_rows = WordTable(folder, "static")
        self._table = np.asarray(np.load(folder / "embedding.npy", mmap_mode="r"))
        self._gain, self._bias = np.load(folder / "embedding_norm.npy")
        self._padding = bytes(CONTEXT * self._gain.nbytes)
        options = onnxruntime.SessionOptions()
        # With one thread it starts no pool, so it is safe to fork, and workers do not fight over cores.
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.enable_mem_pattern = False
        self._network = onnxruntime.InferenceSession(folder / "tagger.onnx", options, ["CPUExecutionProvider"])

    def embed(self, forms: Sequence[str], spaces: Sequence[bool]) -> list[bytes]:
        ids = np.array([self._feature_ids(form, space) for form, space in zip(forms, spaces, strict=True)], np.uint64)
        rows = four_hashes(ids[:, self._columns], self._seeds) % self._sizes + self._offsets
        # The tables hold rows already multiplied by the mixing layer. Sums of rows, unlike matrix products, come
        # out the same to the last bit whichever words are embedded together.
        mixed = self._table[rows.reshape(len(forms), -1)].sum(axis=1) + self._table[self._static_rows.find(forms, 0)]
        best = mixed.reshape(len(forms), -1, len(self._gain)).max(axis=1)
        best -= best.mean(axis=1, keepdims=True)
        best /= np.sqrt((best * best).mean(axis=1, keepdims=True) + np.float32(1e-8))
        return [row.tobytes() for row in best * self._gain + self._bias]

    def tag(self, words: Sequence["Word"]) -> np.ndarray:
        rows = [self._padding, *[word.embedding for word in words], self._padding]
        if len(words) <= _WINDOW:
            return self._run(rows)
        rows[:1], rows[-1:] = ([self._padding[: self._gain.nbytes]] * CONTEXT,) * 2
        starts = range(0, len(words), _WINDOW)
        return np.concatenate([self._run(rows[start : start + _WINDOW + 2 * CONTEXT]) for start in starts])

    def _run(self, rows: list[bytes]) -> np.ndarray:
        embedded = np.frombuffer(b"".join(rows), np.float32).reshape(-1, len(self._gain))
        return self._network.run(None, {"words": embedded})[0][CONTEXT:-CONTEXT]

    def _feature_ids(self, form: str, space: bool) -> tuple[int, ...]:
        norm = self._norms.get(form) or form.lower()
        shape = _LONG_RUN.sub(r"\1\1\1\1", form.translate(_SHAPES))
        symbols = self._symbols
        return (
            symbols.get(norm) or string_id(norm),
            symbols.get(form[0]) or _common_string_id(form[0]),
            symbols.get(form[-3:]) or _common_string_id(form[-3:]),
            symbols.get(shape) or _common_string_id(shape),
            space,
            0,
        )


_FEATURES = ("NORM", "PREFIX", "SUFFIX", "SHAPE", "SPACY", "IS_SPACE")
