"""Y-Rank as published. docs/method.md lists how the points that the paper leaves open are settled."""

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

from enricher.methods.batch import Batch, BatchTerms
from enricher.methods.graph import as_networkx, text_rank
from enricher.methods.ranking import Ranking, Workings
from enricher.methods.statistics import WordStatistics, sum_over_spans, word_statistics
from enricher.nlp.candidates import Candidates, noun_phrases
from enricher.nlp.document import Document
from enricher.nlp.vectors import normalise

WINDOW = 10
SAME_SPELLING = 0.8
SIMILAR_MEANING = 0.33
SEMANTIC_SHARE = 0.25
OFFSET = 10
# Both the spelling test and the graph compare every pair, so a long text keeps only its best phrases for them.
_MOST_NODES = 300


def yrank_paper(document: Document) -> Ranking:
    candidates = noun_phrases(document)
    statistics = paper_statistics(document)
    statistical = phrase_statistic(candidates, statistics, statistics.score())
    nodes = choose_nodes(document, candidates, statistical)
    weights = similarity_weights(document, candidates, nodes)
    ranks = text_rank(as_networkx(weights, nodes))
    semantic = np.zeros(len(candidates))
    scores = np.full(len(candidates), -np.inf)
    semantic[nodes] = [ranks[node] for node in nodes]
    scores[nodes] = fuse(semantic, statistical)[nodes]

    def workings() -> Workings:
        edges = np.zeros((len(candidates), len(nodes)))
        edges[nodes] = weights
        features = {"graph: rank": semantic, "statistics: equation 4": statistical}
        parts = {"graph": SEMANTIC_SHARE * semantic, "statistics": (SEMANTIC_SHARE - 1) * statistical}
        return Workings(features, parts, (1 - SEMANTIC_SHARE) * OFFSET, nodes, edges)

    return Ranking(candidates, scores, workings=workings)


def paper_statistics(document: Document) -> WordStatistics:
    terms = BatchTerms.of_one_document([word.lower for word in document.words])
    return word_statistics(Batch([document]), terms, WINDOW)


def phrase_statistic(candidates: Candidates, statistics: WordStatistics, word_scores: np.ndarray) -> np.ndarray:
    """Step 3: the sum over a phrase's words that are not stop words."""
    counted = (word_scores * statistics.is_content)[statistics.term_of]
    return sum_over_spans(counted, candidates.starts[candidates.first], candidates.ends[candidates.first])


def choose_nodes(document: Document, candidates: Candidates, statistical: np.ndarray) -> list[int]:
    """Step 1: of two phrases that are spelt almost alike, the later one is dropped."""
    best = np.sort(np.argsort(statistical, kind="stable")[:_MOST_NODES]).tolist()
    texts = [document.text_of(*candidates.span(phrase)).lower() for phrase in best]
    alike = cdist(texts, texts, scorer=Levenshtein.normalized_similarity, dtype=np.float64) > SAME_SPELLING
    kept: list[int] = []
    for index in range(len(best)):
        if not alike[index, kept].any():
            kept.append(index)
    return [best[index] for index in kept]


def similarity_weights(document: Document, candidates: Candidates, nodes: list[int]) -> np.ndarray:
    """Equation 5 between phrases' summed word vectors, and 0 where it does not pass the threshold."""
    sums = [document.vectors_of(range(*candidates.span(node))).sum(axis=0) for node in nodes]
    vectors = normalise(np.array(sums, ndmin=2))
    cosines = np.abs(vectors @ vectors.T)
    np.fill_diagonal(cosines, 0)
    return cosines * (cosines > SIMILAR_MEANING)


def fuse(semantic: np.ndarray, statistical: np.ndarray, share: float = SEMANTIC_SHARE) -> np.ndarray:
    """Equation 7."""
    return share * semantic + (1 - share) * (OFFSET - statistical)
