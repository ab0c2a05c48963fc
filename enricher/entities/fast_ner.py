"""Named entities by a spaCy model's weights, without spaCy. `models/ner_export.py` writes the files."""

import json
import re
import threading
from collections.abc import Sequence
from functools import partial
from itertools import accumulate, chain, pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from enricher.entities.ner import NerOutput, among_words, is_one_token
from enricher.entities.ner_parser import NerParser
from enricher.nlp.table import RowFile
from enricher.nlp.tok2vec import Tok2Vec
from enricher.nlp.words import Word

_CACHED_WORDS = 20_000
_EMBEDDED_AT_ONCE = 500


class _Tokens(NamedTuple):
    """Those into which the model's tokeniser splits one of our words."""

    embeddings: list[bytes]
    # Among the model's word vectors, or -1.
    rows: list[int]


class FastNer:
    def __init__(self, folder: Path) -> None:
        description = json.loads((folder / "parser.json").read_bytes())
        self._labels = description["labels"]
        self._infixes = description["infixes"] and re.compile(description["infixes"])
        self._tok2vec = Tok2Vec(folder, "ner")
        self._parser = NerParser.load(folder / "parser.npz")
        self._vectors = RowFile(folder / "vectors.npy")
        self._tokens: dict[str, _Tokens] = {}
        self._lock = threading.Lock()

    def read(self, passages: Sequence[Sequence[Word]]) -> list[NerOutput]:
        texts = []
        for words in passages:
            texts.append([word.text for word in words])
        with self._lock:
            if len(self._tokens) > _CACHED_WORDS:
                self._tokens.clear()
            unknown = list(set(chain.from_iterable(texts)).difference(self._tokens))
            for start in range(0, len(unknown), _EMBEDDED_AT_ONCE):
                self._embed(unknown[start : start + _EMBEDDED_AT_ONCE])
            tokenised = [list(map(self._tokens.__getitem__, own)) for own in texts]
        return list(map(self._output, tokenised))

    def _embed(self, texts: list[str]) -> None:
        splits = list(map(self._split, texts))
        forms = list(chain.from_iterable(splits))
        # The recogniser, unlike the tagger, does not see spaces.
        embeddings = self._tok2vec.embed(forms, [False] * len(forms))
        rows = self._tok2vec.static_rows(forms).tolist()
        start = 0
        for text, split in zip(texts, splits, strict=True):
            end = start + len(split)
            self._tokens[text] = _Tokens(embeddings[start:end], rows[start:end])
            start = end

    def _split(self, text: str) -> list[str]:
        """Our words have no punctuation at their ends, so only the tokeniser's rules for their insides matter."""
        if not self._infixes or is_one_token(text):
            return [text]
        tokens = []
        start = 0
        for infix in self._infixes.finditer(text):
            tokens += [text[start : infix.start()], infix[0]]
            start = infix.end()
        tokens.append(text[start:])
        return list(filter(None, tokens))

    def _output(self, words: list[_Tokens]) -> NerOutput:
        embeddings, rows = zip(*words, strict=True)
        bounds = [0, *accumulate(map(len, embeddings))]
        contexts = self._tok2vec.run(list(chain.from_iterable(embeddings)))
        entities = [(start, end, self._labels[label]) for start, end, label in self._parser.entities(contexts)]
        return NerOutput(among_words(entities, bounds), partial(self._vectors_of, contexts, rows, bounds))

    def _vectors_of(
        self, contexts: np.ndarray, rows_of_words: Sequence[list[int]], bounds: list[int], words: np.ndarray
    ) -> np.ndarray:
        """The mean over each word's tokens."""
        tokens: list[int] = []
        static_rows = []
        firsts = []
        for word in words.tolist():
            firsts.append(len(tokens))
            tokens += range(bounds[word], bounds[word + 1])
            static_rows += rows_of_words[word]
        distinct, inverse = np.unique(static_rows, return_inverse=True)
        static = self._vectors.take(distinct.tolist()).take(inverse, axis=0)
        of_tokens = np.concatenate([contexts.take(tokens, axis=0), static], axis=1)
        if len(tokens) == len(words):
            return of_tokens
        vectors = of_tokens.take(firsts, axis=0)
        for index, (first, end) in enumerate(pairwise([*firsts, len(tokens)])):
            if end - first > 1:
                vectors[index] = of_tokens[first:end].sum(axis=0) / (end - first)
        return vectors
