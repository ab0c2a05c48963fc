"""TextRank and its relatives: PageRank over nouns and adjectives that occur near each other, summed over a phrase."""

import numpy as np

from enricher.methods.background import neighbours_cooccurrences, topics_of
from enricher.methods.graph import biased_rank
from enricher.methods.ranking import Ranking
from enricher.methods.terms import (
    SHORT_PHRASE,
    WINDOW,
    Terms,
    cooccurrences,
    lengths_of,
    nouns_and_adjectives,
    whole_phrases,
)
from enricher.nlp.document import Document
from enricher.nlp.vectors import normalise

# A long text keeps its commonest words, which bounds the graph.
_MOST_WORDS = 800
# How many neighbouring documents one of the profile's neighbourhoods stands for.
_DOCUMENTS_IN_A_NEIGHBOURHOOD = 10


def textrank(document: Document) -> Ranking:
    """Mihalcea and Tarau (2004): adjacent words are joined, and all edges weigh the same."""
    terms, counts = _word_graph(document, window=2)
    return _rank_phrases(document, terms, counts > 0)


def singlerank(document: Document) -> Ranking:
    """Wan and Xiao (2008): a wider window, and an edge weighs as often as its words co-occur."""
    return _rank_phrases(document, *_word_graph(document))


def expandrank(document: Document) -> Ranking:
    """Wan and Xiao (2008): co-occurrences in similar documents count too, as far as those are similar."""
    terms, counts = _word_graph(document)
    for one, other, weight in neighbours_cooccurrences(document, terms):
        counts[one, other] = counts[other, one] = counts[one, other] + _DOCUMENTS_IN_A_NEIGHBOURHOOD * weight
    return _rank_phrases(document, terms, counts)


def positionrank(document: Document) -> Ranking:
    """Florescu and Caragea (2017): the walk restarts at a word by the sum of its inverse positions."""
    terms, counts = _word_graph(document)
    bias = np.bincount(terms.term_of[terms.indices], 1 / (terms.indices + 1), len(terms))
    ranking = _rank_phrases(document, terms, counts, bias)
    is_short = lengths_of(ranking.candidates) <= SHORT_PHRASE
    return Ranking(ranking.candidates, np.where(is_short, ranking.scores, -np.inf))


def topical_pagerank(document: Document) -> Ranking:
    """Liu et al. (2010): a walk for each topic, biased by P(topic | word), weighed by P(topic | document).

    Ranks are linear in the bias, so one walk with the weighed sum of the biases gives the same result.
    """
    terms, counts = _word_graph(document)
    given_topic, mixture = topics_of(document, terms)
    given_word = _shares(given_topic, axis=1)
    return _rank_phrases(document, terms, counts, _shares(given_word, axis=0) @ mixture)


def single_topical_pagerank(document: Document) -> Ranking:
    """Sterckx et al. (2015): one walk, biased by the cosine between a word's topics and the document's."""
    terms, counts = _word_graph(document)
    given_topic, mixture = topics_of(document, terms)
    return _rank_phrases(document, terms, counts, normalise(_shares(given_topic, axis=1)) @ normalise(mixture))


def _word_graph(document: Document, window: int = WINDOW) -> tuple[Terms, np.ndarray]:
    terms = nouns_and_adjectives(document, _MOST_WORDS)
    size = len(terms)
    lower, higher = cooccurrences(terms.term_of, window)
    counts = np.bincount(lower * size + higher, minlength=size * size).reshape(size, size)
    return terms, (counts + counts.T).astype(np.float64)


def _rank_phrases(document: Document, terms: Terms, weights: np.ndarray, bias: np.ndarray | None = None) -> Ranking:
    candidates = whole_phrases(document)
    return Ranking(candidates, terms.sum_over(candidates, biased_rank(weights, bias)))


def _shares(values: np.ndarray, axis: int) -> np.ndarray:
    """Scaled to add up to 1. What is all zeros, as an unknown word's topics are, is shared out evenly."""
    values = values + 1e-30
    return values / values.sum(axis=axis, keepdims=True)
