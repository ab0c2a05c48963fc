"""The default method: word statistics with sentence information, fused with a ranked semantic graph."""

import numpy as np

from enricher.methods.features import Phrases
from enricher.methods.fusion import Fusion, fitted_fusion, prior_directions
from enricher.methods.ranking import Ranking, Workings
from enricher.methods.semantics import SemanticGraph
from enricher.text.candidates import Candidates, grammar_spans, group
from enricher.text.document import Document

# A book's keyphrases are among its commonest phrases.
_MOST_CANDIDATES = 3000
# A phrase less likely than this would only pad the list.
LEAST_SCORE = 0.02


class Evidence:
    """Everything that the fusion weighs, for a document with at least one candidate."""

    def __init__(self, document: Document, candidates: Candidates) -> None:
        self.document = document
        self.candidates = candidates
        self.phrases = Phrases(document, candidates)
        self.graph = SemanticGraph(self.phrases)
        self.features = self.phrases.features() | self.graph.features()

    def matrix(self, fusion: Fusion) -> np.ndarray:
        return np.array([self.features[name] for name in fusion.names], np.float32).T

    def word_priors(self, fusion: Fusion) -> np.ndarray:
        return self.graph.word_priors(prior_directions(fusion, self.document.lexicon))

    def ranking(self, fusion: Fusion) -> Ranking:
        log_odds = fusion.log_odds(self.matrix(fusion)) + self.word_priors(fusion)
        scores = 1 / (1 + np.exp(-log_odds.astype(np.float64)))
        return Ranking(self.candidates, scores, LEAST_SCORE, lambda: self._workings(fusion, log_odds))

    def _workings(self, fusion: Fusion, log_odds: np.ndarray) -> Workings:
        parts = {"word priors": self.word_priors(fusion).astype(np.float64)}
        for name, contribution in zip(fusion.names, fusion.contributions(self.matrix(fusion)).T, strict=True):
            group_name = name.partition(":")[0]
            parts[group_name] = parts.get(group_name, 0) + contribution
        parts.pop("language")  # The same for every candidate, so it sets none apart.
        base = float(np.mean(log_odds - sum(parts.values())))
        return Workings(self.features, parts, base, self.graph.nodes.tolist(), self.graph.edges)


def find_candidates(document: Document) -> Candidates:
    return group(document, grammar_spans(document)).commonest(_MOST_CANDIDATES)


def yrank(document: Document) -> Ranking:
    """A score estimates the chance that a person would choose the phrase."""
    candidates = find_candidates(document)
    if not candidates:
        return Ranking(candidates, np.zeros(0))
    return Evidence(document, candidates).ranking(fitted_fusion())
