"""The candidates and the numbered words that the published methods share."""

from collections import Counter
from dataclasses import dataclass
from itertools import compress

import numpy as np

from enricher.methods.statistics import sum_over_spans
from enricher.nlp.candidates import Candidates, grammar_spans, group
from enricher.nlp.document import Document
from enricher.nlp.grammar import NOMINAL_OR_ADJECTIVE, role_pattern
from enricher.nlp.words import IS_CONTENT, IS_WORD

# Where a verb's form serves as an adjective ("a distributed system") or as a noun ("query processing").
_PARTICIPLE = "(?<![noun name verb adverb other]) [participle gerund] | (?<=[noun adjective]) gerund"
_GERUND = "(?<=[noun adjective]) gerund (?![article adjective noun name])"
# The repeats are bounded, so that a long list of nouns is not one phrase.
_ADJECTIVES_FIRST = role_pattern(f"(?:[adjective noun name] | {_PARTICIPLE}){{0,5}} (?:[noun name] | {_GERUND})")
_ADJECTIVES_AROUND = role_pattern("adjective{0,2} [noun name]{1,4} adjective{0,2}")
# How near two words must be to co-occur, where a paper leaves the choice between 2 and 10 or more.
WINDOW = 10
SHORT_PHRASE = 3


@dataclass(frozen=True)
class Terms:
    stems: list[str]
    # For each word of the document, its index in `stems`, or -1.
    term_of: np.ndarray

    def __len__(self) -> int:
        return len(self.stems)

    @property
    def indices(self) -> np.ndarray:
        return (self.term_of >= 0).nonzero()[0]

    @property
    def counts(self) -> np.ndarray:
        return np.bincount(self.term_of[self.indices], minlength=len(self))

    def sum_over(self, candidates: Candidates, scores: np.ndarray) -> np.ndarray:
        """Each candidate's sum of its terms' scores. Its other words add nothing."""
        return sum_over_words(candidates, np.append(scores, 0)[self.term_of])


def nouns_and_adjectives(document: Document, most: int | None = None) -> Terms:
    """With `most`, only so many of the commonest."""
    return _numbered(document, [role in NOMINAL_OR_ADJECTIVE for role in document.roles], most)


def content_words(document: Document) -> Terms:
    return _numbered(document, document.traits[:, IS_CONTENT].tolist(), None)


def _numbered(document: Document, is_counted: list[bool], most: int | None) -> Terms:
    counts = Counter(filter(None, compress(document.stems, is_counted)))
    kept = [stem for stem, _ in counts.most_common(most)]
    numbers = {stem: number for number, stem in enumerate(kept)}
    term_of = np.array([numbers.get(stem, -1) for stem in document.stems], np.intp)
    return Terms(kept, np.where(is_counted, term_of, -1))


def cooccurrences(term_of: np.ndarray, window: int) -> np.ndarray:
    """Two rows, with a column for each time that two different terms fall within a window; the lower comes first."""
    pairs = np.concatenate([np.stack([term_of[:-gap], term_of[gap:]]) for gap in range(1, window)], axis=1)
    lower = pairs.min(axis=0)
    higher = pairs.max(axis=0)
    return np.stack([lower, higher])[:, (lower >= 0) & (lower != higher)]


def whole_phrases(document: Document) -> Candidates:
    """The longest stretches of adjectives and nouns."""
    pattern = _ADJECTIVES_AROUND if document.language.adjectives_follow else _ADJECTIVES_FIRST
    return group(document, (match.span() for match in pattern.finditer(document.roles)))


def short_phrases(document: Document) -> Candidates:
    """Every stretch of up to three words that fits the language's grammar, also inside a longer one."""
    return group(document, ((start, end) for start, end in grammar_spans(document) if end - start <= SHORT_PHRASE))


def sum_over_words(candidates: Candidates, values: np.ndarray) -> np.ndarray:
    """Add up a value for each word of the document over each candidate's first occurrence."""
    sums = sum_over_spans(values, candidates.starts[candidates.first], candidates.ends[candidates.first])
    # Rounded, so that equal phrases tie and the earlier wins, whatever error the running sum has gathered.
    return sums.round(8)


def lengths_of(candidates: Candidates) -> np.ndarray:
    return (candidates.ends - candidates.starts)[candidates.first]


def word_count(document: Document) -> int:
    return max(int(np.count_nonzero(document.traits[:, IS_WORD])), 1)
