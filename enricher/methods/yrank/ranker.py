"""The default method: word statistics with sentence information, fused with a ranked semantic graph."""

from collections.abc import Sequence

import numpy as np

from enricher.methods.ranking import Ranking, Workings
from enricher.methods.yrank.collection import FROM_THE_DOCUMENT, collection_offsets
from enricher.methods.yrank.features import PHRASE_FEATURES, BatchPhrases
from enricher.methods.yrank.fusion import Fusion, fitted_fusion, prior_directions
from enricher.methods.yrank.semantics import GRAPH_FEATURES, BatchGraphs, SemanticGraph
from enricher.methods.yrank.subjects import SUBJECT_FEATURES, subject_features
from enricher.nlp.candidates import Candidates, grammar_spans, group
from enricher.nlp.document import Document, by_lexicon

# A book's keyphrases are among its commonest phrases.
_MOST_CANDIDATES = 3000
# A phrase less likely than this would only pad the list.
MIN_SCORE = 0.02
# In log-odds: what protection adds, and the least that it leaves a phrase with, a score of 0.1.
_PROTECTION = 1.0
_LEAST_IF_PROTECTED = -2.2
# The labelled sets have too few terms with brackets or negations for the weights to know them.
_LEAST_FOR_A_TERM = -2.0
FEATURES = (*PHRASE_FEATURES, *GRAPH_FEATURES, *SUBJECT_FEATURES)
_FOR_COLLECTION = np.array([FEATURES.index(name) for name in FROM_THE_DOCUMENT])


class RankerFeatures:
    """Everything that the fusion weighs, for a document with at least one candidate."""

    def __init__(self, document: Document, candidates: Candidates, graph: SemanticGraph, features: np.ndarray) -> None:
        self.document = document
        self.candidates = candidates
        self.graph = graph
        # A row for each of `FEATURES`, and a column for each candidate.
        self.features = features

    def word_priors(self, fusion: Fusion) -> np.ndarray:
        return self.graph.word_priors(prior_directions(fusion, self.document.lexicon))

    def log_odds_alone(self, fusion: Fusion) -> np.ndarray:
        """From the document alone, with no profile and no rules."""
        return fusion.network_for(self.document.lexicon).log_odds(self.features.T) + self.word_priors(fusion)

    def features_for_collection(self) -> np.ndarray:
        return self.features.take(_FOR_COLLECTION, axis=0)

    def ranking(self, fusion: Fusion) -> Ranking:
        alone = self.log_odds_alone(fusion).astype(np.float64)
        profile = self.document.profile
        added = {}
        if profile:
            extracted = self.features_for_collection()
            added["collection"] = collection_offsets(
                self.document, self.candidates, alone, extracted, fusion.collection
            )
        if self.document.terms:
            is_term = np.array([key in self.document.terms for key in self.candidates.keys])
            added["whole term"] = is_term * np.maximum(_LEAST_FOR_A_TERM - alone, 0)
        if self.document.protected:
            is_protected = np.array([key in self.document.protected for key in self.candidates.keys])
            added = {name: offsets * ~is_protected for name, offsets in added.items()}
            added["protection"] = is_protected * np.maximum(_PROTECTION, _LEAST_IF_PROTECTED - alone)
        log_odds = np.array([sum(added.values(), alone), alone])
        scores, base_scores = 1 / (1 + np.exp(-log_odds))
        return Ranking(self.candidates, scores, MIN_SCORE, lambda: self._workings(fusion, alone, added), base_scores)

    def _workings(self, fusion: Fusion, log_odds: np.ndarray, added: dict[str, np.ndarray]) -> Workings:
        parts = {"word priors": self.word_priors(fusion).astype(np.float64)}
        for name, contribution in zip(
            FEATURES, fusion.network_for(self.document.lexicon).contributions(self.features.T).T, strict=True
        ):
            group_name = name.partition(":")[0]
            parts[group_name] = parts.get(group_name, 0) + contribution
        # These are the same for every candidate, so they set none apart.
        del parts["language"], parts["genre"]
        base = float(np.mean(log_odds - sum(parts.values())))
        return Workings(
            dict(zip(FEATURES, self.features, strict=True)),
            parts | added,
            base,
            self.graph.nodes.tolist(),
            self.graph.edges,
        )


def find_candidates(document: Document) -> Candidates:
    return _candidates(document, grammar_spans(document))


def _candidates(document: Document, spans: list[tuple[int, int]]) -> Candidates:
    return group(document, spans).commonest(_MOST_CANDIDATES)


def extract_features(found: Sequence[tuple[Document, Candidates]]) -> list[RankerFeatures]:
    """Each document must have a candidate."""
    extracted = {}
    for indices in by_lexicon([document for document, _ in found]).values():
        documents, candidates = zip(*[found[index] for index in indices], strict=True)
        phrases = BatchPhrases(documents, candidates)
        graphs = BatchGraphs(phrases)
        features = np.concatenate([phrases.features(), graphs.features(), subject_features(phrases)], dtype=np.float32)
        for index, graph, columns in zip(indices, graphs.graphs, phrases.candidates.phrases.slices(), strict=True):
            extracted[index] = RankerFeatures(*found[index], graph, features[:, columns].copy())
    return [extracted[index] for index in range(len(found))]


class _YRank:
    """A score estimates the probability that a person would choose the phrase."""

    def __call__(self, document: Document) -> Ranking:
        return self.many([document])[0]

    def many(self, documents: Sequence[Document]) -> list[Ranking]:
        spans = list(map(grammar_spans, documents))
        found = list(zip(documents, map(_candidates, documents, spans), strict=True))
        extracted = iter(extract_features([(document, candidates) for document, candidates in found if candidates]))
        rankings = []
        for _, candidates in found:
            if candidates:
                rankings.append(next(extracted).ranking(fitted_fusion()))
            else:
                rankings.append(Ranking(candidates, np.zeros(0), base_scores=np.zeros(0)))
        return rankings


yrank = _YRank()
