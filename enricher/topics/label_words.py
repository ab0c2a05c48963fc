"""The words and the vectors of labels and cues."""

from collections.abc import Sequence

import numpy as np

from enricher.nlp.lexicon import Lexicon
from enricher.nlp.rarity import word_rarity
from enricher.nlp.vectors import normalise
from enricher.nlp.words import FUNCTION_WORDS, NON_WORDS, Kind, Word
from enricher.preprocess.characters import plain_characters

_NOT_CONTENT = FUNCTION_WORDS | NON_WORDS
_MOST_INFORMATION = 5.0


class LabelWords:
    """Splits each word once, since a large list repeats its words."""

    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self._chunks: dict[str, list[Word]] = {}
        self._labels: dict[str, list[Word]] = {}
        self._rarities: dict[float, float] = {}

    def of(self, label: str) -> list[Word]:
        if label not in self._labels:
            chunks = plain_characters(label).split()
            words = [word for chunk in chunks for word in self._of_chunk(chunk)]
            if len(words) == 1 and words[0].kind == Kind.STOP:
                # A list in lower case may mean IT or the US.
                words = self._of_chunk(chunks[0].upper())
            self._labels[label] = words
        return self._labels[label]

    def stems(self, label: str) -> str:
        """Equal for the labels that a document cannot tell apart by their stems."""
        return "".join(word.topic_stem for word in self.of(label))

    def key(self, label: str) -> str:
        """Equal for variants in case, number, hyphenation and national spelling."""
        return "".join(word.key for word in self.of(label))

    def information(self, words: Sequence[Word]) -> float:
        """How much these words say: 0 for function words, and most for rare words and for phrases."""
        total = 0.0
        for word in content_words(words):
            if word.zipf not in self._rarities:
                self._rarities[word.zipf] = float(word_rarity(word.zipf))
            total += self._rarities[word.zipf]
        return min(total, _MOST_INFORMATION)

    def vectors(self, texts: Sequence[Sequence[Word]]) -> np.ndarray:
        """A unit vector for each text, in which rare words count most. A text with no words gets zeros."""
        columns: dict[str, int] = {}
        found: list[int | bytes] = []
        # The first words of all texts, then their second words, and so on.
        by_position: list[list[tuple[int, int, float]]] = [[] for _ in range(max(map(len, texts), default=0))]
        for row, words in enumerate(texts):
            for entries, word in zip(by_position, words, strict=False):
                if word.lower not in columns:
                    columns[word.lower] = len(found)
                    found.append(self.lexicon.vectors.find(word.lower, word.singular))
                entries.append((row, columns[word.lower], word.zipf))
        vectors = self.lexicon.vectors.gather(found)
        sums = np.zeros((len(texts), vectors.shape[1]), np.float32)
        for entries in by_position:
            rows, indices, zipf = np.array(entries, np.float32).T
            sums[rows.astype(np.intp)] += word_rarity(zipf)[:, None] * vectors[indices.astype(np.intp)]
        return normalise(sums)

    def _of_chunk(self, chunk: str) -> list[Word]:
        if chunk not in self._chunks:
            self._chunks[chunk] = self.lexicon.bare_words(chunk)
        return self._chunks[chunk]


def content_words(words: Sequence[Word]) -> list[Word]:
    return [word for word in words if word.kind not in _NOT_CONTENT]
