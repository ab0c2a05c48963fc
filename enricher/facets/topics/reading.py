"""What topics need to know of a document. It is small, so that learning can keep one for each of its sample."""

from dataclasses import dataclass
from itertools import count
from sys import intern

import numpy as np

from enricher.methods.ranking import Ranking
from enricher.text.candidates import LONGEST_PHRASE
from enricher.text.document import Document
from enricher.text.tagger import Tag
from enricher.text.words import IS_CONTENT, ZIPF

# Columns of `Reading.of_terms`. A term's weight is the sum of the scores of the phrases that hold it.
PRESENT, LOG_COUNT, WEIGHT, BEST_SCORE, IN_TITLE, AS_NOUN = range(6)
TERM_COLUMNS = 6
_MAIN_TERMS = 12
_OFFSETS = np.arange(LONGEST_PHRASE)


@dataclass(slots=True)
class Reading:
    # Of each word.
    stems: list[str]
    keys: list[str]
    title_length: int
    # Y-Rank's scores, by the phrases' keys.
    scores: dict[str, float]
    # The distinct stems of the content words, and a row for each.
    terms: list[str]
    of_terms: np.ndarray
    # The whole document's unit vector, and those of its weightiest terms, as the lexicon finds them, with their scores.
    centre: np.ndarray
    main_vectors: list[int | bytes]
    main_scores: np.ndarray

    def compacted(self) -> "Reading":
        """With one copy of each string for all readings, after it came from another process."""
        for strings in (self.stems, self.keys, self.terms):
            strings[:] = map(intern, strings)
        self.scores = {intern(key): score for key, score in self.scores.items()}
        return self


def read(document: Document, ranking: Ranking) -> Reading:
    """`ranking` must be `yrank`'s."""
    candidates, words, traits, scores = ranking.candidates, document.words, document.traits, ranking.unaided
    assert scores is not None
    tags = document.probabilities
    places = traits[:, IS_CONTENT].nonzero()[0]
    stems = [word.topic_stem for word in words]
    content = [stems[place] for place in places.tolist()]
    numbers = dict(zip(dict.fromkeys(content), count(), strict=False))
    terms, term_at = list(numbers), np.fromiter(map(numbers.__getitem__, content), np.intp, len(content))
    size = len(terms)
    # The last term stands for all function words.
    term_of = np.full(len(words), size)
    term_of[places] = term_at
    starts, ends = candidates.starts[candidates.first], candidates.ends[candidates.first]
    phrases, offsets = ((ends - starts)[:, None] > _OFFSETS).nonzero()
    held, held_scores = term_of[starts[phrases] + offsets], scores[phrases]
    best, firsts = np.zeros(size + 1), np.empty(size, np.intp)
    np.maximum.at(best, held, held_scores)
    firsts[term_at[::-1]] = places[::-1]
    counts, weights = np.bincount(term_at, minlength=size), np.bincount(held, held_scores, size + 1)[:size]
    as_noun = np.bincount(term_at, (tags[:, Tag.NOUN] + tags[:, Tag.NAME])[places], size) / counts
    log_counts = np.log1p(counts)
    columns = [
        np.ones(size),
        log_counts,
        np.sqrt(weights),
        np.sqrt(best[:size]),
        firsts < document.title_length,
        as_noun,
    ]
    stress = (columns[WEIGHT] + 0.1 * log_counts) * np.minimum(np.maximum(7 - traits[firsts, ZIPF], 0.3), 4)
    found = [words[place].vector for place in firsts.tolist()]
    centre = stress.astype(np.float32) @ document.lexicon.vectors.gather(found)
    main = (-stress).argsort(kind="stable")[:_MAIN_TERMS]
    return Reading(
        stems,
        document.keys,
        document.title_length,
        dict(zip(candidates.keys, scores.tolist(), strict=True)),
        terms,
        np.array(columns, np.float32).T,
        centre / np.float32(np.sqrt(centre @ centre + 1e-12)),
        [found[term] for term in main.tolist()],
        columns[BEST_SCORE][main].astype(np.float32),
    )
