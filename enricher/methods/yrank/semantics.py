"""The default method's semantic graph, and what it says of each candidate."""

import numpy as np

from enricher.methods.graph import DAMPING, solve_text_rank
from enricher.methods.yrank.features import Phrases
from enricher.nlp.vectors import normalise

# Only the top-scoring phrases are nodes, which keeps the cost linear. The others are ranked by their edges to those.
MOST_NODES = 32
SIMILAR_MEANING = 0.1
# An occurrence this many words into the text counts 0.7 times as much as the first word.
_POSITION_DECAY = 15
_CENTRES = ("top ranks", "title's top ranks", "centre", "title")
_CENTRE = _CENTRES.index("centre")
GRAPH_FEATURES = (
    *("graph: rank", "graph: rank from the title"),
    *(f"graph: closeness to the {what}" for what in _CENTRES),
    *(
        "graph: against the closest",
        "graph: words' closeness",
        "graph: first word's closeness",
        "graph: last word's closeness",
    ),
)


class SemanticGraph:
    def __init__(self, phrases: Phrases) -> None:
        self._phrases = phrases
        candidates = phrases.candidates
        in_use = np.zeros(len(phrases.document.words), bool)
        in_use[phrases.indices] = True
        # The vectors of the words that the phrases use, and each phrase's rows among them.
        self.word_vectors = phrases.document.vectors_of(in_use.nonzero()[0].tolist())
        self.word_rows = (in_use.cumsum() - 1)[phrases.indices]
        weights = phrases.is_content * phrases.rarity[phrases.indices]
        self.vectors = normalise((weights[:, None] @ self.word_vectors.take(self.word_rows, axis=0))[:, 0])
        occurrences = (phrases.is_whole + 0.1) / np.sqrt(1 + candidates.starts / _POSITION_DECAY)
        self._seeds = (np.bincount(candidates.phrase_of, occurrences) * weights.sum(axis=1) + 1e-6).astype(np.float32)
        self.nodes = (-self._seeds).argsort(kind="stable")[:MOST_NODES]
        cosines = self.vectors @ self.vectors[self.nodes].T
        cosines[self.nodes, np.arange(len(self.nodes))] = 0
        # A row for each phrase and a column for each node.
        self.edges = np.maximum(cosines - np.float32(SIMILAR_MEANING), 0)

    def features(self) -> np.ndarray:
        """`GRAPH_FEATURES`, as rows."""
        phrases = self._phrases
        nodes = self.nodes
        opening = phrases.document.title_length or phrases.document.sentence_of.searchsorted(1)
        seeds = np.array([self._seeds, self._seeds * ((phrases.indices[:, 0] < opening) + np.float32(0.01))]).T
        seeds *= len(nodes) / seeds[nodes].sum(axis=0)
        among_nodes = self.edges[nodes]
        # Equation 6, biased once to early and frequent phrases and once to the title.
        ranks = solve_text_rank(among_nodes, seeds[nodes])
        received = self.edges @ (DAMPING * ranks / np.maximum(among_nodes.sum(axis=0), 1e-6)[:, None])
        # The same ranks place the document's centre, and each phrase and each of its words is compared with it.
        centres = normalise(np.concatenate([ranks * seeds[nodes], seeds[nodes]], axis=1).T @ self.vectors[nodes])
        closeness = self.vectors @ centres.T
        of_words = (self.word_vectors @ centres[_CENTRE])[self.word_rows]
        own = [
            closeness[:, _CENTRE] - closeness[:, _CENTRE].max(),
            (of_words * phrases.shares).sum(axis=1),
            of_words[:, 0],
            of_words[:, -1],
        ]
        return np.concatenate([np.log(received + 0.05).T, closeness.T, own])

    def word_priors(self, directions: np.ndarray) -> np.ndarray:
        """Project each phrase's first word, last word and mean word on one direction each, and add the three."""
        as_first, as_last, as_any = (self.word_vectors @ directions).T[:, self.word_rows]
        return as_first[:, 0] + as_last[:, -1] + (as_any * self._phrases.shares).sum(axis=1)
