"""Y-Rank's word statistics: YAKE's five features, and the information of a word's sentences (equations 3 and 4)."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from enricher.text.document import Document
from enricher.text.words import ACRONYM, CAPITAL, IS_CONTENT, IS_WORD


@dataclass(frozen=True)
class WordStatistics:
    # The term of each word of the document. The other arrays have an entry for each term.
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


def number_terms(terms: Sequence[str]) -> np.ndarray:
    """Number equal strings alike, in order of first occurrence."""
    numbers = dict(zip(dict.fromkeys(terms), range(len(terms)), strict=False))
    return np.fromiter(map(numbers.__getitem__, terms), np.intp, len(terms))


def word_statistics(document: Document, term_of: np.ndarray, window: int) -> WordStatistics:
    """Compute the features for terms numbered by `term_of`, with neighbours counted within `window` words."""
    size = int(term_of.max()) + 1
    places = document.traits[:, IS_WORD].nonzero()[0]
    terms, sentences, traits = term_of[places], document.sentence_of[places], document.traits[places]
    seen = np.bincount(terms, minlength=size)
    # Punctuation has terms too; counting them once keeps the divisions below defined.
    count = np.maximum(seen, 1)
    is_content = np.bincount(terms, traits[:, IS_CONTENT], size) > 0
    lengths = np.bincount(sentences, minlength=1)
    sentence_count = int(np.count_nonzero(lengths)) or 1

    mid_sentence = np.zeros(len(terms), bool)
    mid_sentence[1:] = sentences[1:] == sentences[:-1]
    capitalised = np.bincount(terms, traits[:, CAPITAL] * mid_sentence, size)
    case = np.maximum(capitalised, np.bincount(terms, traits[:, ACRONYM], size)) / (1 + np.log(count))

    term_in_pair, sentence_in_pair = np.divmod(_distinct(terms * len(lengths) + sentences), len(lengths))
    held_by = np.bincount(term_in_pair, minlength=size)
    first_pair = held_by.cumsum() - held_by
    sentence_in_pair = np.concatenate([sentence_in_pair, [0]])
    median = (sentence_in_pair[first_pair + (held_by - 1) // 2] + sentence_in_pair[first_pair + held_by // 2]) / 2

    content_counts = count[is_content] if is_content.any() else count
    mean = content_counts.sum() / len(content_counts)
    deviation = np.sqrt(((content_counts - mean) ** 2).sum() / len(content_counts))
    mean_length = max(len(terms), 1) / sentence_count
    return WordStatistics(
        term_of=term_of,
        count=count,
        is_content=is_content,
        case=case,
        position=np.log(np.log(3 + median)),
        frequency=count / (mean + deviation),
        relatedness=1 + _variety_of_neighbours(terms, sentences, size, window) * count / count.max(),
        spread=held_by / sentence_count,
        information=np.bincount(terms, lengths[sentences], size) / count / mean_length,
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
