"""A spaCy component's network, run without spaCy: hash embeddings in NumPy, and the rest in 8 bits by ONNX Runtime.

`models/tok2vec_export.py` writes its files.
"""

import json
import re
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np
import onnxruntime

from enricher.nlp.hashing import four_hashes, string_id
from enricher.nlp.table import RowFile, WordTable

# How many words on each side the network sees: four layers, each one word wider.
CONTEXT = 4
# The embedding table begins with a row for "no space follows", one for "a space follows", and this one.
NO_STATIC_VECTOR = 2
_WINDOW = 1000
# The rows of so many words fit in the processor's cache.
_SUMMED_AT_ONCE = 16
_LONG_RUN = re.compile(r"(.)\1{4,}")


class _Shapes(dict[int, str]):
    """For `str.translate`: each character's class, as in spaCy's word shapes."""

    def __missing__(self, code: int) -> str:
        letter = chr(code)
        if letter.isalpha():
            return "X" if letter.isupper() else "x"
        return "d" if letter.isdigit() else letter


_SHAPES = _Shapes()
_SHAPES.update({code: _SHAPES[code] for code in range(0x250)})


class Tok2Vec:
    def __init__(self, folder: Path, name: str) -> None:
        description = json.loads((folder / f"{name}.json").read_text(encoding="utf-8"))
        self._norms: dict[str, str] = description["norms"]
        self._symbols: dict[str, int] = description["symbols"]
        # One of each for the word's normal form, first letter, last letters and shape.
        self._seeds = np.array(description["seeds"], np.uint64)
        self._sizes = np.array(description["sizes"], np.uint32)[:, None]
        self._offsets = np.array(description["offsets"], np.uint32)[:, None]
        self._ending_ids = lru_cache(maxsize=20_000)(self._symbol_id)
        self._common_rows = WordTable(folder, "common")
        self._common = RowFile(folder / "common.npy")
        self._static_rows = WordTable(folder, "static")
        # Every word reads the rows of its hashes, but most of the table is one row for each static vector.
        self._table = np.asarray(np.load(folder / "embedding.npy", mmap_mode="r"))
        self._static = RowFile(folder / "embedding.npy")
        self._gain, self._bias = np.load(folder / "embedding_norm.npy")
        self._padding = [bytes(self._gain.nbytes)] * CONTEXT
        options = onnxruntime.SessionOptions()
        # With one thread it starts no pool, so it is safe to fork, and workers do not fight over cores.
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.enable_mem_pattern = False
        self._network = onnxruntime.InferenceSession(folder / f"{name}.onnx", options, ["CPUExecutionProvider"])

    def embed(self, forms: Sequence[str], spaces: Sequence[bool]) -> list[bytes]:
        """Compute what depends on the token alone, for the caller to keep."""
        # A common word has two rows: with no space after it, and with one.
        rows = 2 * self._common_rows.find(forms, -1) + spaces
        embeddings = self._common.read(rows.tolist())
        others = (rows < 0).nonzero()[0].tolist()
        if others:
            computed = self.compute([forms[index] for index in others], [spaces[index] for index in others])
            for index, row in zip(others, computed, strict=True):
                embeddings[index] = row.tobytes()
        return embeddings

    def compute(self, forms: Sequence[str], spaces: Sequence[bool]) -> np.ndarray:
        """The network's first layer."""
        ids = np.array([self._feature_ids(form) for form in forms], np.uint64)
        rows = np.empty((17, len(forms)), np.intp)
        rows[:16] = (four_hashes(ids, self._seeds) % self._sizes + self._offsets).reshape(-1, 16).T
        rows[16] = spaces
        # The table's rows are already multiplied by the mixing layer. Sums of rows, unlike matrix products, come out
        # the same to the last bit whichever words are embedded together.
        mixed = np.empty((len(forms), self._table.shape[1]), np.float32)
        for start in range(0, len(forms), _SUMMED_AT_ONCE):
            some = slice(start, start + _SUMMED_AT_ONCE)
            np.add.reduce(self._table.take(rows[:, some], axis=0), axis=0, out=mixed[some])
        mixed += self._static.take(self._static_rows.find(forms, -1).tolist())
        best = np.maximum.reduce(mixed.reshape(len(forms), -1, len(self._gain)), axis=1)
        best -= np.add.reduce(best, axis=1, keepdims=True) / np.float32(len(self._gain))
        best /= np.sqrt(
            np.add.reduce(best * best, axis=1, keepdims=True) / np.float32(len(self._gain)) + np.float32(1e-8)
        )
        return best * self._gain + self._bias

    def static_rows(self, forms: Sequence[str]) -> np.ndarray:
        """Each token's row among the pipeline's word vectors, or -1."""
        return self._static_rows.find(forms, NO_STATIC_VECTOR) - (NO_STATIC_VECTOR + 1)

    def run(self, embeddings: Sequence[bytes]) -> np.ndarray:
        """The last layer's output, with a row for each token of one text."""
        rows = [*self._padding, *embeddings, *self._padding]
        windows = []
        for start in range(0, len(embeddings), _WINDOW):
            joined = b"".join(rows[start : start + _WINDOW + 2 * CONTEXT])
            embedded = np.frombuffer(joined, np.float32).reshape(-1, len(self._gain))
            windows += self._network.run(None, {"words": embedded})
        return windows[0] if len(windows) == 1 else np.concatenate(windows)

    def _feature_ids(self, form: str) -> tuple[int, int, int, int]:
        if form.isalpha() and form.islower() and form.isascii():
            shape = "xxxx"[: len(form)]
        else:
            shape = _LONG_RUN.sub(lambda run: run[1] * 4, form.translate(_SHAPES))
        norm = self._norms.get(form) or form.lower()
        return self._symbol_id(norm), self._ending_ids(form[0]), self._ending_ids(form[-3:]), self._ending_ids(shape)

    def _symbol_id(self, text: str) -> int:
        return self._symbols.get(text) or string_id(text)
