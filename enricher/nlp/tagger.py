"""Part-of-speech tagging with a spaCy model's weights."""

from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

import numpy as np

from enricher.nlp.tok2vec import Tok2Vec
from enricher.nlp.words import Word


class Tagger(Protocol):
    def embed(self, forms: Sequence[str], spaces: Sequence[bool]) -> list[bytes]:
        """Compute what depends on the word alone, for the lexicon to keep."""

    def tag(self, words: Sequence[Word]) -> np.ndarray:
        """Return each word's probability of each `Tag`."""


class FastTagger(Tok2Vec):
    def __init__(self, folder: Path) -> None:
        super().__init__(folder, "tagger")

    def tag(self, words: Sequence[Word]) -> np.ndarray:
        return self.run([word.embedding for word in words])
