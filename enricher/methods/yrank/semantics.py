"""The default method's semantic graph, and what it says of each candidate."""

from typing import NamedTuple

import numpy as np

from enricher.methods.graph import DAMPING, solve_text_rank
from enricher.methods.yrank.features import BatchPhrases
from enricher.nlp.vectors import normalise

# Only the top-scoring phrases are nodes, which keeps the cost linear. The others are ranked by their edges to those.
MOST_NODES = 32
_NODE_NUMBERS = np.arange(MOST_NODES)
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


class SemanticGraph(NamedTuple):
    """Of one document."""

    # The vectors of the words that the phrases use. For each phrase, its words' rows among them, and their shares.
    word_vectors: np.ndarray
    word_rows: np.ndarray
    shares: np.ndarray
    # The phrases that are nodes, and the edges, with a row for each phrase and a column for each node.
    nodes: np.ndarray
    edges: np.ndarray

    def word_priors(self, directions: np.ndarray) -> np.ndarray:
        """Project each phrase's first word, last word and mean word on one direction each, and add the three."""
        as_first, as_last, as_any = (self.word_vectors @ directions).T.take(self.word_rows, axis=1)
        return as_first[:, 0] + as_last[:, -1] + (as_any * self.shares).sum(axis=1)


class BatchGraphs:
    """The graphs of a batch in one language.

    Each is padded to `MOST_NODES` with nodes that have no edge and no seed, so that one solve serves them all. Products
    whose size varies are still taken document by document, since their rounding depends on it.
    """

    def __init__(self, phrases: BatchPhrases) -> None:
        self._phrases = phrases
        offsets = phrases.candidates.phrases
        self._slices = offsets.slices()
        weights = phrases.is_content * phrases.rarity[phrases.indices]
        self._seeds = _seeds(phrases, weights)
        # A row for each document. Its last phrase stands in for the padding.
        self._is_node = offsets.sizes[:, None] > _NODE_NUMBERS
        ranks = np.minimum(_NODE_NUMBERS, offsets.sizes[:, None] - 1)
        self._nodes = np.lexsort((-self._seeds, offsets.document_of))[offsets.starts[:, None] + ranks]

        words = phrases.batch.words
        in_use = np.zeros(len(words), bool)
        in_use[phrases.indices] = True
        used_before = in_use.cumsum() - in_use
        # Each phrase's words, among those that are in use in the whole batch.
        self._word_rows = used_before[phrases.indices]
        own_rows = self._word_rows - used_before[words.starts][offsets.document_of, None]
        own_nodes = self._nodes - offsets.starts[:, None]

        self._edges = np.zeros((len(offsets), MOST_NODES), np.float32)
        self._vectors = []
        self._node_vectors = []
        self.graphs = []
        for document, own_words, rows, nodes in zip(
            phrases.batch.documents, words.slices(), self._slices, own_nodes, strict=True
        ):
            word_vectors = document.vectors_of(in_use[own_words].nonzero()[0].tolist())
            word_rows = own_rows[rows]
            vectors = normalise((weights[rows, None] @ word_vectors.take(word_rows, axis=0))[:, 0])
            node_vectors = vectors.take(nodes, axis=0)
            size = min(len(vectors), MOST_NODES)
            edges = self._edges[rows, :size]
            np.matmul(vectors, node_vectors[:size].T, out=edges)
            self._vectors.append(vectors)
            self._node_vectors.append(node_vectors)
            self.graphs.append(SemanticGraph(word_vectors, word_rows, phrases.shares[rows], nodes[:size], edges))
        self._edges[self._nodes, _NODE_NUMBERS] = 0
        self._edges -= np.float32(SIMILAR_MEANING)
        np.maximum(self._edges, 0, out=self._edges)

    def features(self) -> np.ndarray:
        """`GRAPH_FEATURES`, as rows."""
        seeds = self._node_seeds()
        among_nodes = self._edges[self._nodes] * self._is_node[..., None]
        # Equation 6, biased once to early and frequent phrases and once to the title.
        ranks = solve_text_rank(among_nodes, seeds)
        passed_on = DAMPING * ranks / np.maximum(among_nodes.sum(axis=1), 1e-6)[..., None]
        # The same ranks place the document's centre, and each phrase and each of its words is compared with it.
        centres = normalise(np.concatenate([ranks * seeds, seeds], axis=2).mT @ np.array(self._node_vectors))

        received = np.empty((len(self._edges), 2), np.float32)
        closeness = np.empty((len(self._edges), len(_CENTRES)), np.float32)
        of_used_words = []
        for index, rows in enumerate(self._slices):
            np.matmul(self._edges[rows], passed_on[index], out=received[rows])
            np.matmul(self._vectors[index], centres[index].T, out=closeness[rows])
            of_used_words.append(self.graphs[index].word_vectors @ centres[index, _CENTRE])
        of_words = np.concatenate(of_used_words)[self._word_rows]
        own = [
            closeness[:, _CENTRE] - self._phrases.candidates.phrases.largest(closeness[:, _CENTRE]),
            (of_words * self._phrases.shares).sum(axis=1),
            of_words[:, 0],
            of_words[:, -1],
        ]
        return np.concatenate([np.log(received + 0.05).T, closeness.T, own])

    def _node_seeds(self) -> np.ndarray:
        """For each document and node, its seed, and its seed as a phrase of the title. Each has a mean of 1."""
        batch = self._phrases.batch
        openings = [one.title_length or one.sentence_of.searchsorted(1) for one in batch.documents]
        is_opening = self._phrases.start[self._nodes] < (batch.words.starts + openings)[:, None]
        plain = self._seeds[self._nodes] * self._is_node
        seeds = np.stack([plain, plain * (is_opening + np.float32(0.01))], axis=2)
        counts = self._is_node.sum(axis=1, dtype=np.float32)
        return seeds * (counts[:, None] / seeds.sum(axis=1))[:, None]


def _seeds(phrases: BatchPhrases, weights: np.ndarray) -> np.ndarray:
    """Each phrase's bias, from how rare its words are and how often and how early it stands whole."""
    candidates = phrases.candidates
    starts = candidates.starts - phrases.batch.words.starts[candidates.occurrences.document_of]
    occurrences = (phrases.is_whole + 0.1) / np.sqrt(1 + starts / _POSITION_DECAY)
    return (np.bincount(candidates.phrase_of, occurrences) * weights.sum(axis=1) + 1e-6).astype(np.float32)
