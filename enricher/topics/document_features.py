"""What topics need to know of a document. It is small, so that learning can keep one for each of its sample."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress
from sys import intern

import numpy as np

from enricher.methods.batch import Batch, BatchCandidates, BatchTerms
from enricher.methods.ranking import Ranking
from enricher.nlp.candidates import MAX_PHRASE_WORDS
from enricher.nlp.document import Document
from enricher.nlp.lexicon import Lexicon
from enricher.nlp.tags import Tag
from enricher.nlp.words import IS_CONTENT, ZIPF

# Columns of `DocumentFeatures.of_terms`. A term's weight is the sum of the scores of the phrases that hold it.
PRESENT, LOG_COUNT, WEIGHT, BEST_SCORE, IN_TITLE, AS_NOUN = range(6)
TERM_COLUMNS = 6
MAIN_TERMS = 12
_OFFSETS = np.arange(MAX_PHRASE_WORDS)


@dataclass(slots=True)
class DocumentFeatures:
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

    def compared(self, lexicon: Lexicon) -> np.ndarray:
        """The vectors that a topic's is compared with: the centre, and then the weightiest terms'."""
        return np.concatenate([self.centre[None], lexicon.vectors.gather(self.main_vectors)])

    def compacted(self) -> "DocumentFeatures":
        """With one copy of each string for all readings, after it came from another process."""
        for strings in (self.stems, self.keys, self.terms):
            strings[:] = map(intern, strings)
        self.scores = {intern(key): score for key, score in self.scores.items()}
        return self


def read(documents: Sequence[Document], rankings: Sequence[Ranking]) -> list[DocumentFeatures]:
    """The rankings must be `yrank`'s."""
    if not documents:
        return []
    stack, unaided = Batch(documents), [ranking.base_scores for ranking in rankings if ranking.base_scores is not None]
    is_content = stack.traits[:, IS_CONTENT] > 0
    stems = [[word.topic_stem for word in document.words] for document in documents]
    words = zip(stems, stack.words.slices(), strict=True)
    terms = BatchTerms(list(compress(own, is_content[places].tolist())) for own, places in words)
    candidates = BatchCandidates(stack, [ranking.candidates for ranking in rankings])
    of_terms, firsts = _describe_terms(stack, terms, candidates, np.concatenate(unaided))
    rarity = np.minimum(
        np.maximum(7 - stack.traits[firsts + stack.words.starts[terms.offsets.document_of], ZIPF], 0.3), 4
    )
    stress = (of_terms[:, WEIGHT] + np.float32(0.1) * of_terms[:, LOG_COUNT]) * rarity
    weightiest, readings = np.lexsort((-stress, terms.offsets.document_of)), []
    for document, ranking, scores, own_stems, own_terms, rows in zip(
        documents, rankings, unaided, stems, terms.distinct, terms.offsets.slices(), strict=True
    ):
        found = [document.words[place].vector for place in firsts[rows].tolist()]
        centre, main = stress[rows] @ document.lexicon.vectors.gather(found), weightiest[rows][:MAIN_TERMS]
        readings.append(
            DocumentFeatures(
                own_stems,
                document.keys,
                document.title_length,
                dict(zip(ranking.candidates.keys, scores.tolist(), strict=True)),
                own_terms,
                of_terms[rows],
                centre / np.float32((centre @ centre + 1e-12) ** 0.5),
                [found[term - rows.start] for term in main.tolist()],
                of_terms[main, BEST_SCORE],
            )
        )
    return readings


def _describe_terms(
    stack: Batch, terms: BatchTerms, candidates: BatchCandidates, scores: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """`DocumentFeatures.of_terms`, and where in its own document each term first is."""
    places, term_at, size = stack.traits[:, IS_CONTENT].nonzero()[0], terms.numbers, len(terms.offsets)
    # The last term stands for all function words.
    term_of = np.full(len(stack.words), size)
    term_of[places] = term_at
    starts, ends = candidates.starts[candidates.first], candidates.ends[candidates.first]
    phrases, offsets = ((ends - starts)[:, None] > _OFFSETS).nonzero()
    held, held_scores = term_of[starts[phrases] + offsets], scores[phrases]
    best, firsts = np.zeros(size + 1), np.empty(size, np.intp)
    np.maximum.at(best, held, held_scores)
    firsts[term_at[::-1]] = places[::-1]
    firsts -= stack.words.starts[terms.offsets.document_of]
    counts, tags = np.bincount(term_at, minlength=size), stack.probabilities[places]
    columns = [
        np.ones(size),
        np.log1p(counts),
        np.sqrt(np.bincount(held, held_scores, size + 1)[:size]),
        np.sqrt(best[:size]),
        firsts < stack.title_lengths[terms.offsets.document_of],
        np.bincount(term_at, tags[:, Tag.NOUN] + tags[:, Tag.NAME], size) / counts,
    ]
    return np.stack(columns, axis=1, dtype=np.float32), firsts
