"""The methods that only count: TF-IDF, KP-Miner, YAKE and the language model. docs/methods.md has their departures."""

from itertools import permutations

import numpy as np

from enricher.methods.background import compound_idf, word_idf, word_probabilities
from enricher.methods.batch import Batch, BatchTerms
from enricher.methods.ranking import Ranking
from enricher.methods.statistics import word_statistics
from enricher.methods.terms import content_words, lengths_of, short_phrases, sum_over_words, whole_phrases, word_count
from enricher.nlp.candidates import Candidates, grammar_spans, group
from enricher.nlp.document import Document

# KP-Miner: a phrase must first occur within so many words, and so many of the best are refined.
_CUTOFF = 400
_REFINED = 10
_BOOST_DIVISOR = 2.3
_LEAST_BOOST = 1.0
_GREATEST_BOOST = 3.0
# The published least frequency of 3 is for whole papers: a text earns a step towards it with each so many words.
_LEAST_FREQUENCY = 3
_WORDS_FOR_A_STEP = 1500
_YAKE_WINDOW = 1


def tfidf(document: Document) -> Ranking:
    """A phrase's count, also inside longer ones, times its IDF: the sum of its words', as if they were independent."""
    candidates = whole_phrases(document)
    terms = content_words(document)
    nested = group(document, grammar_spans(document))
    count_of = dict(zip(nested.keys, nested.counts.tolist(), strict=True))
    counts = np.maximum(candidates.counts, [count_of.get(key, 0) for key in candidates.keys])
    return Ranking(candidates, counts * terms.sum_over(candidates, word_idf(document, terms)))


def kpminer(document: Document) -> Ranking:
    """El-Beltagy and Rafea (2009): TF-IDF of early and frequent phrases, with a boost for those of several words."""
    candidates = short_phrases(document)
    terms = content_words(document)
    counts = candidates.counts
    is_compound = lengths_of(candidates) > 1
    least_frequency = min(1 + word_count(document) // _WORDS_FOR_A_STEP, _LEAST_FREQUENCY, counts.max(initial=1))
    is_kept = (counts >= least_frequency) & (candidates.starts[candidates.first] < _CUTOFF)
    compounds = max(counts[is_kept & is_compound].sum(), 1)
    boost = np.clip(counts[is_kept].sum() / (compounds * _BOOST_DIVISOR), _LEAST_BOOST, _GREATEST_BOOST)
    as_a_word = terms.sum_over(candidates, word_idf(document, terms))
    weights = np.where(is_compound, boost * compound_idf(document), as_a_word)
    best = np.argsort(-counts * weights * is_kept, kind="stable")[: min(_REFINED, is_kept.sum())]
    return Ranking(candidates, np.where(is_kept, _counts_apart(document, candidates, best) * weights, -np.inf))


def _counts_apart(document: Document, candidates: Candidates, best: np.ndarray) -> np.ndarray:
    """KP-Miner's refinement: each of the best phrases loses the count of those among them that contain it."""
    counts = candidates.counts.copy()
    spaced = {}
    for phrase in best:
        start, end = candidates.span(phrase)
        spaced[phrase] = f" {' '.join(document.keys[start:end])} "
    for part, whole in permutations(best, 2):
        if spaced[part] in spaced[whole]:
            counts[part] -= candidates.counts[whole]
    return np.maximum(counts, 0)


def yake(document: Document) -> Ranking:
    """Campos et al. (2018): five statistics of each word. Its score S is best when low, so this is -ln S."""
    candidates = short_phrases(document)
    statistics = word_statistics(Batch([document]), BatchTerms.of_one_document(document.keys), _YAKE_WINDOW)
    words = statistics.score(with_information=False)[statistics.term_of]
    is_content = statistics.is_content[statistics.term_of]
    log_product = sum_over_words(candidates, np.log(words) * is_content)
    total = sum_over_words(candidates, words * is_content)
    return Ranking(candidates, np.log(candidates.counts * (1 + total)) - log_product)


def language_model(document: Document) -> Ranking:
    """Tomokiyo and Hurst (2003): pointwise KL divergences, with the document as the foreground."""
    candidates = whole_phrases(document)
    terms = content_words(document)
    size = word_count(document)
    as_a_phrase = candidates.counts / size
    log_as_words = terms.sum_over(candidates, np.log(terms.counts / size))
    log_in_collection = terms.sum_over(candidates, np.log(word_probabilities(document, terms)))
    phraseness = as_a_phrase * (np.log(as_a_phrase) - log_as_words)
    informativeness = as_a_phrase * (log_as_words - log_in_collection)
    return Ranking(candidates, phraseness + informativeness)
