"""What topics need to know of a document. It is small, so that learning can keep one for each of its sample."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from sys import intern

import numpy as np

from enricher.methods.batch import Batch, BatchCandidates, BatchTerms
from enricher.methods.ranking import Ranking
from enricher.nlp.candidates import MAX_PHRASE_WORDS
from enricher.nlp.document import Document
from enricher.nlp.lexicon import Lexicon
from enricher.nlp.rarity import word_rarity
from enricher.nlp.tags import Tag
from enricher.nlp.words import ACRONYM, CAPITAL, IS_CONTENT, IS_WORD, ZIPF

# Columns of `DocumentFeatures.of_terms`. A term's weight is the sum of the scores of the phrases that hold it.
PRESENT, LOG_COUNT, WEIGHT, BEST_SCORE, IN_TITLE, AS_NOUN = range(6)
TERM_COLUMNS = 6
MAIN_TERMS = 12


class Case(IntEnum):
    """What a word's capitals say of it."""

    # They say nothing at the start of a sentence, in a headline or a list, or in a text with no capitals at all.
    UNKNOWN = 0
    LOWER = 1
    CAPITAL = 2
    UPPER = 3


@dataclass(slots=True)
class DocumentFeatures:
    # Of each word.
    stems: list[str]
    keys: list[str]
    cases: bytes
    title_length: int
    # Y-Rank's scores, by the phrases' keys.
    scores: dict[str, float]
    # The distinct stems of the content words, with a row of features and the Zipf frequency of each.
    terms: list[str]
    of_terms: np.ndarray
    zipf: np.ndarray
    # The whole document's unit vector.
    centre: np.ndarray
    # Its top-scoring terms: their stems, their vectors as the lexicon finds them, and their scores.
    main_terms: list[str]
    main_vectors: list[int | bytes]
    main_scores: np.ndarray

    def vectors(self, lexicon: Lexicon) -> np.ndarray:
        """The document's vector, and then those of its main terms."""
        return np.concatenate([self.centre[None], lexicon.vectors.gather(self.main_vectors)])

    def term_values(self) -> np.ndarray:
        return term_values(self.of_terms)

    def compacted(self) -> "DocumentFeatures":
        """With one copy of each string for all documents, after it came from another process."""
        for strings in (self.stems, self.keys, self.terms, self.main_terms):
            strings[:] = map(intern, strings)
        self.scores = {intern(key): score for key, score in self.scores.items()}
        return self


def term_values(of_terms: np.ndarray) -> np.ndarray:
    """Each term's frequency for TF-IDF. Those of keyphrases and of the title count more."""
    return of_terms[:, LOG_COUNT] + of_terms[:, WEIGHT] + of_terms[:, BEST_SCORE] + 0.5 * of_terms[:, IN_TITLE]


def describe_documents(documents: Sequence[Document], rankings: Sequence[Ranking]) -> list[DocumentFeatures]:
    """The rankings must be `yrank`'s."""
    if not documents:
        return []
    batch = Batch(documents)
    scores = [ranking.base_scores for ranking in rankings if ranking.base_scores is not None]
    positions = batch.traits[:, IS_CONTENT].nonzero()[0]
    terms = BatchTerms(batch.stem_hashes[positions], batch.words.document_of[positions], len(documents))
    # Where each term first is, in the batch and in its own document.
    zipf = batch.traits[positions[terms.firsts], ZIPF]
    firsts = positions[terms.firsts] - batch.words.starts[terms.offsets.document_of]
    candidates = BatchCandidates(batch, [ranking.candidates for ranking in rankings])
    of_terms = _describe_terms(batch, terms, positions, firsts, candidates, np.concatenate(scores))
    salience = (of_terms[:, WEIGHT] + np.float32(0.1) * of_terms[:, LOG_COUNT]) * word_rarity(zipf)
    by_salience = np.lexsort((-salience, terms.offsets.document_of))
    main_scores = of_terms[by_salience, BEST_SCORE]
    own_order = (by_salience - terms.offsets.starts[terms.offsets.document_of]).tolist()
    first_indices = firsts.tolist()
    cases = _cases(batch).tobytes()

    described = []
    for index, (words, rows) in enumerate(zip(batch.words.slices(), terms.offsets.slices(), strict=True)):
        document = documents[index]
        first_words = list(map(document.words.__getitem__, first_indices[rows]))
        vectors = [word.vector for word in first_words]
        own_terms = [word.topic_stem for word in first_words]
        centre = salience[rows] @ document.lexicon.vectors.gather(vectors)
        main = own_order[rows][:MAIN_TERMS]
        features = DocumentFeatures(
            stems=[word.topic_stem for word in document.words],
            keys=document.keys,
            cases=cases[words],
            title_length=document.title_length,
            scores=dict(zip(rankings[index].candidates.keys, scores[index].tolist(), strict=True)),
            terms=own_terms,
            of_terms=of_terms[rows],
            zipf=zipf[rows],
            centre=centre / np.float32((centre @ centre + 1e-12) ** 0.5),
            main_terms=list(map(own_terms.__getitem__, main)),
            main_vectors=list(map(vectors.__getitem__, main)),
            main_scores=main_scores[rows][:MAIN_TERMS],
        )
        described.append(features)
    return described


def _cases(batch: Batch) -> np.ndarray:
    """Each word's `Case`."""
    is_capital = batch.traits[:, CAPITAL] > 0
    is_word = batch.traits[:, IS_WORD] > 0
    owner = batch.words.document_of
    cases = np.where(is_capital, np.uint8(Case.CAPITAL), np.uint8(Case.LOWER))

    follows_a_word = np.concatenate([[False], is_word[:-1]])
    lower_case_words = np.bincount(batch.sentence_of, (batch.traits[:, IS_CONTENT] > 0) & ~is_capital)
    cases[is_capital & (~follows_a_word | (lower_case_words[batch.sentence_of] == 0))] = Case.UNKNOWN
    cases[batch.words.sums(is_capital)[owner] == 0] = Case.UNKNOWN
    # The case of a headline's words was restored by a guess.
    is_restored = np.array([bool(document.written) for document in batch.documents])
    is_in_title = np.arange(len(owner)) - batch.words.starts[owner] < batch.title_lengths[owner]
    cases[is_in_title & is_restored[owner]] = Case.UNKNOWN
    cases[batch.traits[:, ACRONYM] > 0] = Case.UPPER
    return cases


def _describe_terms(
    batch: Batch,
    terms: BatchTerms,
    positions: np.ndarray,
    firsts: np.ndarray,
    candidates: BatchCandidates,
    scores: np.ndarray,
) -> np.ndarray:
    """`DocumentFeatures.of_terms`. `positions` are those of the content words."""
    size = len(terms.offsets)
    # One more term stands for all function words.
    term_of_word = np.full(len(batch.words), size)
    term_of_word[positions] = terms.numbers

    starts = candidates.starts[candidates.first]
    lengths = candidates.ends[candidates.first] - starts
    phrases, offsets = (lengths[:, None] > np.arange(MAX_PHRASE_WORDS)).nonzero()
    phrase_terms = term_of_word[starts[phrases] + offsets]
    best_scores = np.zeros(size + 1)
    np.maximum.at(best_scores, phrase_terms, scores[phrases])

    counts = np.bincount(terms.numbers, minlength=size)
    as_noun = batch.probabilities[:, Tag.NOUN] + batch.probabilities[:, Tag.NAME]
    columns = [
        np.ones(size),
        np.log1p(counts),
        np.sqrt(np.bincount(phrase_terms, scores[phrases], size + 1)[:size]),
        np.sqrt(best_scores[:size]),
        firsts < batch.title_lengths[terms.offsets.document_of],
        np.bincount(terms.numbers, as_noun[positions], size) / counts,
    ]
    return np.stack(columns, axis=1, dtype=np.float32)
