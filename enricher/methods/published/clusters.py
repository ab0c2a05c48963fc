"""The methods that first group a document's words or phrases into its topics."""

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from enricher.methods.graph import as_networkx, solve_text_rank
from enricher.methods.ranking import Ranking
from enricher.methods.terms import lengths_of, nouns_and_adjectives, sum_over_words, whole_phrases
from enricher.nlp.candidates import Candidates
from enricher.nlp.document import Document
from enricher.nlp.rarity import word_rarity
from enricher.nlp.vectors import normalise
from enricher.nlp.words import IS_CONTENT, ZIPF

# Every pair is compared, so a long text keeps only its commonest words or phrases.
_MOST_NODES = 400
_MOST_COMMUNITY_NODES = 120
_OCCURRENCES_AT_ONCE = 1000
# Phrases are one topic if they share more than a quarter of their stems.
_TOPIC_DISTANCE = 0.74
_PROMOTION = 1.1
_CLUSTERS_FOR_A_WORD = 2 / 3
# On the Zipf scale: once in 10,000 words.
_FREQUENT_WORD = 5.0
_RELATED = 0.4


def topicrank(document: Document) -> Ranking:
    """Bougouin et al. (2013): rank the topics by how near each other they occur, and give each one's first phrase."""
    candidates = whole_phrases(document).commonest(_MOST_NODES)
    topic_of = _topics(document, candidates)
    _, firsts = np.unique(topic_of, return_index=True)
    scores = np.full(len(candidates), -np.inf)
    scores[firsts] = solve_text_rank(_nearness(candidates, topic_of), np.ones(len(firsts)))
    return Ranking(candidates, scores)


def multipartiterank(document: Document) -> Ranking:
    """Boudin (2018): phrases are joined only across topics, and each topic's first draws on the others' edges."""
    candidates = whole_phrases(document).commonest(_MOST_NODES)
    topic_of = _topics(document, candidates)
    is_same_topic = np.equal.outer(topic_of, topic_of)
    # A row holds the edges that lead to its phrase.
    weights = _nearness(candidates, np.arange(len(candidates))) * ~is_same_topic
    _, firsts = np.unique(topic_of, return_index=True)
    of_the_others = is_same_topic[firsts] @ weights - weights[firsts]
    earliness = np.exp(1 / (1 + candidates.starts[candidates.first[firsts]]))
    weights[firsts] += _PROMOTION * earliness[:, None] * of_the_others
    return Ranking(candidates, solve_text_rank(weights, np.ones(len(candidates))))


def keycluster(document: Document) -> Ranking:
    """Liu et al. (2009): cluster the words by meaning, and keep the phrases that hold a cluster's exemplar."""
    candidates = whole_phrases(document)
    terms = nouns_and_adjectives(document, _MOST_NODES)
    if not terms:
        return Ranking(candidates, np.full(len(candidates), -np.inf))
    _, firsts = np.unique(terms.term_of[terms.indices], return_index=True)
    vectors = document.vectors_of(terms.indices[firsts])
    counts = terms.counts
    cosines = vectors @ vectors.T
    cluster_of = _cluster(1 - cosines, max(round(_CLUSTERS_FOR_A_WORD * len(terms)), 1), "maxclust")
    # Rounded, so that the two words of a pair tie, and the commoner wins.
    centrality = (cosines * np.equal.outer(cluster_of, cluster_of)).sum(axis=1).round(4)
    most_central_first = np.argsort(-centrality, kind="stable")
    exemplars = most_central_first[np.unique(cluster_of[most_central_first], return_index=True)[1]]
    weights = np.zeros(len(terms))
    weights[exemplars] = np.bincount(cluster_of, counts)
    scores = terms.sum_over(candidates, weights)
    is_frequent = sum_over_words(candidates, document.traits[:, ZIPF]) >= _FREQUENT_WORD
    return Ranking(candidates, np.where((scores == 0) | (is_frequent & (lengths_of(candidates) == 1)), -np.inf, scores))


def communitycluster(document: Document) -> Ranking:
    """Grineva et al. (2009): phrases rank by their community's density times its informativeness."""
    from networkx.algorithms.community import louvain_communities

    candidates = whole_phrases(document).commonest(_MOST_COMMUNITY_NODES)
    scores = np.zeros(len(candidates))
    if not candidates:
        return Ranking(candidates, scores)
    spans = map(candidates.span, range(len(candidates)))
    vectors = normalise(np.array([document.vectors_of(range(*span)).sum(axis=0) for span in spans]))
    cosines = vectors @ vectors.T
    np.fill_diagonal(cosines, 0)
    weights = cosines * (cosines > _RELATED)
    rarity = word_rarity(document.traits[:, ZIPF]) * document.traits[:, IS_CONTENT]
    keyphraseness = sum_over_words(candidates, rarity)
    for community in louvain_communities(as_networkx(weights, range(len(candidates))), seed=0):
        members = sorted(community)
        density = weights[np.ix_(members, members)].sum() / 2 / len(members)
        scores[members] = density * keyphraseness[members].mean()
    # The paper gives whole communities. So that a list can be cut short, the more informative come first in each.
    return Ranking(candidates, scores + 1e-4 * candidates.counts * keyphraseness)


def _topics(document: Document, candidates: Candidates) -> np.ndarray:
    """Each phrase's topic, by the Jaccard distance between their stems."""
    stems = []
    for start, end in map(candidates.span, range(len(candidates))):
        stems.append({word.stem for word in document.words[start:end]})
    columns = {stem: column for column, stem in enumerate(set().union(*stems))}
    incidence = np.zeros((len(stems), len(columns)))
    for row, own in enumerate(stems):
        incidence[row, [columns[stem] for stem in own]] = 1
    shared = incidence @ incidence.T
    sizes = incidence.sum(axis=1)
    return _cluster(1 - shared / (np.add.outer(sizes, sizes) - shared), _TOPIC_DISTANCE, "distance")


def _cluster(distances: np.ndarray, limit: float, criterion: str) -> np.ndarray:
    """Average-linkage clusters, numbered from 0."""
    if len(distances) < 2:
        return np.zeros(len(distances), np.intp)
    tree = linkage(squareform(np.maximum(distances, 0), checks=False), "average")
    return fcluster(tree, limit, criterion) - 1


def _nearness(candidates: Candidates, node_of: np.ndarray) -> np.ndarray:
    """Between two nodes, the sum of the inverse distances of their phrases' occurrences.

    A long text is taken a stretch at a time: occurrences that far apart would add almost nothing.
    """
    size = int(node_of.max(initial=-1)) + 1
    weights = np.zeros(size * size)
    for start in range(0, len(candidates.starts), _OCCURRENCES_AT_ONCE):
        stretch = slice(start, start + _OCCURRENCES_AT_ONCE)
        indices = candidates.starts[stretch]
        nodes = node_of[candidates.phrase_of[stretch]]
        inverse = 1 / np.maximum(np.abs(np.subtract.outer(indices, indices)), 1)
        weights += np.bincount(np.add.outer(nodes * size, nodes).ravel(), inverse.ravel(), size * size)
    return weights.reshape(size, size) * (1 - np.eye(size))
