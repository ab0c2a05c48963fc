"""Y-Rank's word statistics: YAKE's five features, and the information of a word's sentences (equations 3 and 4)."""

from dataclasses import dataclass

import numpy as np

from enricher.methods.batch import Batch, BatchTerms
from enricher.nlp.words import ACRONYM, CAPITAL, IS_CONTENT, IS_WORD


@dataclass(frozen=True)
class WordStatistics:
    # The term of each word of the batch. The other arrays have an entry for each term.
    term_of: np.ndarray
    count: np.ndarray
    is_content: np.ndarray
    case: np.ndarray
    position: np.ndarray
    frequency: np.ndarray
    relatedness: np.ndarray
    spread: np.ndarray
    information: np.ndarray

    def score(self, with_information: bool = True) -> np.ndarray:
        """Equation 4, or YAKE's own equation 1. Lower is better."""
        numerator = self.relatedness * (self.position + with_information * self.information)
        return numerator / (self.case + (self.frequency + self.spread) / self.relatedness)


def word_statistics(batch: Batch, numbered: BatchTerms, window: int) -> WordStatistics:
    """Compute the features of the terms that the words are numbered as, with neighbours within `window` words."""
    term_of = numbered.numbers
    offsets = numbered.offsets
    size = len(numbered.offsets)
    indices = batch.traits[:, IS_WORD].nonzero()[0]
    terms = term_of[indices]
    sentences = batch.sentence_of[indices]
    traits = batch.traits[indices]
    seen = np.bincount(terms, minlength=size)
    # Punctuation has terms too; counting them once keeps the divisions below defined.
    count = np.maximum(seen, 1)
    is_content = np.bincount(terms, traits[:, IS_CONTENT], size) > 0
    lengths = np.bincount(sentences, minlength=len(batch.sentences))
    sentence_count = np.maximum(batch.sentences.sums(lengths > 0), 1)

    mid_sentence = np.zeros(len(terms), bool)
    mid_sentence[1:] = sentences[1:] == sentences[:-1]
    capitalised = np.bincount(terms, traits[:, CAPITAL] * mid_sentence, size)
    case = np.maximum(capitalised, np.bincount(terms, traits[:, ACRONYM], size)) / (1 + np.log(count))

    term_in_pair, sentence_in_pair = np.divmod(_distinct(terms * len(lengths) + sentences), len(lengths))
    sentence_frequency = np.bincount(term_in_pair, minlength=size)
    first_pair = sentence_frequency.cumsum() - sentence_frequency
    sentence_in_pair = np.concatenate([sentence_in_pair, [0]])
    middle = (
        sentence_in_pair[first_pair + (sentence_frequency - 1) // 2]
        + sentence_in_pair[first_pair + sentence_frequency // 2]
    ) / 2
    median = (middle - batch.sentences.starts[offsets.document_of]) * (sentence_frequency > 0)

    is_counted = is_content | (offsets.sums(is_content) == 0)[offsets.document_of]
    counted = offsets.sums(is_counted)
    mean = (offsets.sums(count * is_counted) / counted)[offsets.document_of]
    deviation = np.sqrt(offsets.sums((count - mean) ** 2 * is_counted) / counted)[offsets.document_of]
    mean_length = np.maximum(offsets.sums(seen), 1) / sentence_count
    return WordStatistics(
        term_of=term_of,
        count=count,
        is_content=is_content,
        case=case,
        position=np.log(np.log(3 + median)),
        frequency=count / (mean + deviation),
        relatedness=1 + _variety_of_neighbours(terms, sentences, size, window) * count / offsets.largest(count),
        spread=sentence_frequency / sentence_count[offsets.document_of],
        information=np.bincount(terms, lengths[sentences], size) / count / mean_length[offsets.document_of],
    )


def _variety_of_neighbours(terms: np.ndarray, sentences: np.ndarray, size: int, window: int) -> np.ndarray:
    """Distinct over all neighbours on the left, plus the same on the right, within a sentence."""
    pairs = np.concatenate(
        [(terms[:-gap] * size + terms[gap:])[sentences[:-gap] == sentences[gap:]] for gap in range(1, window + 1)]
    )
    variety = np.zeros(size)
    for every, distinct in zip(np.divmod(pairs, size), np.divmod(_distinct(pairs), size), strict=True):
        variety += np.bincount(distinct, minlength=size) / np.maximum(np.bincount(every, minlength=size), 1)
    return variety


def _distinct(values: np.ndarray) -> np.ndarray:
    """As `np.unique`, in a third of its time on short arrays."""
    values = np.sort(values)
    is_new = np.ones(len(values), bool)
    is_new[1:] = values[1:] != values[:-1]
    return values[is_new]


def sum_over_spans(values: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """Add up the rows of `values` from each start to its end."""
    running = np.zeros((len(values) + 1, *values.shape[1:]))
    np.cumsum(values, axis=0, out=running[1:])
    return running[ends] - running[starts]
