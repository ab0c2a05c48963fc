"""The methods that only count: TF-IDF, KP-Miner, YAKE and the language model. docs/methods.md has their departures."""

import numpy as np

from enricher.methods.background import compound_idf, phrase_idf, word_idf, word_probabilities
from enricher.methods.ranking import Ranking
from enricher.methods.statistics import number_terms, word_statistics
from enricher.methods.terms import content_words, lengths_of, ngrams, sum_over_words, whole_phrases, word_count
from enricher.text.document import Document

_KPMINER_LONGEST, _KPMINER_CUTOFF = 5, 400
_BOOST_DIVISOR, _GREATEST_BOOST = 2.3, 3.0
# The published least frequency of 3 is for whole papers: a text earns a step towards it with each so many words.
_LEAST_FREQUENCY, _WORDS_FOR_A_STEP = 3, 1500
_YAKE_LONGEST, _YAKE_WINDOW = 3, 1


def tfidf(document: Document) -> Ranking:
    """A phrase's count, times the log of how few of the collection's documents hold it."""
    candidates = whole_phrases(document)
    return Ranking(candidates, candidates.counts * phrase_idf(document, candidates.keys))


def kpminer(document: Document) -> Ranking:
    """El-Beltagy and Rafea (2009): TF-IDF of early and frequent n-grams, with a boost for those of several words."""
    candidates, terms = ngrams(document, _KPMINER_LONGEST), content_words(document)
    counts, is_compound = candidates.counts, lengths_of(candidates) > 1
    least_frequency = min(1 + word_count(document) // _WORDS_FOR_A_STEP, _LEAST_FREQUENCY)
    is_kept = (counts >= least_frequency) & (candidates.starts[candidates.first] < _KPMINER_CUTOFF)
    compounds = max(counts[is_kept & is_compound].sum(), 1)
    boost = min(counts[is_kept].sum() / (compounds * _BOOST_DIVISOR), _GREATEST_BOOST)
    weights = np.where(
        is_compound, boost * compound_idf(document), terms.sum_over(candidates, word_idf(document, terms))
    )
    return Ranking(candidates, np.where(is_kept, counts * weights, -np.inf))


def yake(document: Document) -> Ranking:
    """Campos et al. (2018, 2020): five statistics of each word. Its score S is best when low, so this is -ln S."""
    candidates = ngrams(document, _YAKE_LONGEST)
    statistics = word_statistics(document, number_terms([word.key for word in document.words]), _YAKE_WINDOW)
    words = statistics.score(with_information=False)[statistics.term_of]
    log_product, total = sum_over_words(candidates, np.log(words)), sum_over_words(candidates, words)
    return Ranking(candidates, np.log(candidates.counts * (1 + total)) - log_product)


def language_model(document: Document) -> Ranking:
    """Tomokiyo and Hurst (2003): pointwise KL divergences, with the document as the foreground."""
    candidates, terms, size = whole_phrases(document), content_words(document), word_count(document)
    as_a_phrase = candidates.counts / size
    log_as_words = terms.sum_over(candidates, np.log(terms.counts / size))
    log_in_collection = terms.sum_over(candidates, np.log(word_probabilities(document, terms)))
    phraseness = as_a_phrase * (np.log(as_a_phrase) - log_as_words)
    informativeness = as_a_phrase * (log_as_words - log_in_collection)
    return Ranking(candidates, phraseness + informativeness)
