"""The features of a batch's (document, topic) pairs that need no sample of the collection."""

from collections.abc import Sequence
from itertools import chain, repeat

import numpy as np

from enricher.methods.batch import Offsets
from enricher.topics.cues import CueCounts
from enricher.topics.document_features import MAIN_TERMS, TERM_COLUMNS, DocumentFeatures
from enricher.topics.matching import Matcher, Mentions


class Pairs:
    """The (document, topic) pairs of a batch. Each feature is an array with a value for each pair."""

    def __init__(
        self,
        matcher: Matcher,
        documents: Sequence[DocumentFeatures],
        candidates: list[list[int]],
        mentions: list[dict[int, Mentions]],
    ) -> None:
        self._matcher = matcher
        self._documents = documents
        self.offsets = Offsets(map(len, candidates))
        self.topics = np.fromiter(chain.from_iterable(candidates), np.intp, len(self.offsets))
        self._document_of = self.offsets.document_of
        self._lengths = np.array([len(document.stems) for document in documents])[self._document_of]

        values = [
            (one.form, len(one.spans), one.exact, one.apart, one.first, one.score, one.unambiguous, one.wrong_case)
            for own in mentions
            for one in own.values()
        ]
        rank = np.arange(len(self.topics)) - self.offsets.starts[self._document_of]
        self._is_mentioned = rank < np.array([len(own) for own in mentions])[self._document_of]
        self._mentions = np.zeros((len(self.topics), 8), np.float32)
        self._mentions[self._is_mentioned] = np.array(values, np.float32).reshape(-1, 8)
        mentioned_forms = self._mentions[:, 0].astype(np.intp)
        self._forms = np.where(self._is_mentioned, mentioned_forms, matcher.usual_form[self.topics])

    def mention_features(self) -> list[np.ndarray]:
        _, count, exact, apart, first, score, unambiguous, wrong_case = self._mentions.T
        title_lengths = np.array([document.title_length for document in self._documents])[self._document_of]
        return [
            self._is_mentioned,
            np.log1p(count),
            np.log1p(exact),
            np.log1p(apart),
            self._is_mentioned * (8 - np.log1p(first)),
            self._is_mentioned & (first < title_lengths),
            np.sqrt(score),
            unambiguous > 0,
            wrong_case / np.maximum(count, 1),
        ]

    def word_features(self) -> list[np.ndarray]:
        """Of the label's words, one by one, wherever the document has them."""
        matcher = self._matcher
        terms = Offsets(len(document.terms) for document in self._documents)
        all_terms = chain.from_iterable(document.terms for document in self._documents)
        stem_numbers = np.fromiter(map(matcher.stem_numbers.get, all_terms, repeat(-1)), np.intp, len(terms))
        # Each (document, stem) is one number, so that one search finds them all. The last stands for an absent one.
        width = len(matcher.stem_numbers) + 2
        present = np.append(terms.document_of * width + stem_numbers, len(self._documents) * width)
        wanted = self._document_of[:, None] * width + matcher.form_stems[self._forms]
        order = present.argsort()
        rows = order[present.searchsorted(wanted, sorter=order)]
        rows[present[rows] != wanted] = -1
        absent = np.zeros((1, TERM_COLUMNS), np.float32)
        of_words = np.concatenate([*(document.of_terms for document in self._documents), absent])[rows]
        means = (matcher.shares[self._forms, None] @ of_words)[:, 0]
        return [*of_words.min(axis=1).T, *means.T]

    def meaning_features(self) -> list[np.ndarray]:
        labels = self._matcher.vectors[self._forms]
        contexts = self._matcher.contexts[self.topics]
        cosines = np.zeros((len(labels), 1 + MAIN_TERMS), np.float32)
        to_context = np.zeros(len(labels), np.float32)
        main_scores = np.zeros((len(self._documents), MAIN_TERMS), np.float32)
        for index, (document, own) in enumerate(zip(self._documents, self.offsets.slices(), strict=True)):
            main_terms = len(document.main_scores)
            main_scores[index, :main_terms] = document.main_scores
            cosines[own, : 1 + main_terms] = labels[own] @ document.vectors(self._matcher.lexicon).T
            to_context[own] = contexts[own] @ document.centre
        to_terms = cosines[:, 1:]
        to_phrases = to_terms * to_terms * to_terms * main_scores[self._document_of]
        return [cosines[:, 0], to_terms.max(axis=1, initial=0), to_phrases.max(axis=1, initial=0), to_context]

    def cue_features(self, counts: CueCounts, listed: np.ndarray) -> list[np.ndarray]:
        weight = counts.weight[self._document_of, self.topics]
        return [
            np.log1p(listed[self.topics]),
            np.log1p(counts.distinct[self._document_of, self.topics]),
            np.log1p(weight),
            counts.density[self._document_of, self.topics],
        ]

    def label_features(self) -> list[np.ndarray]:
        matcher = self._matcher
        return [
            matcher.lengths[self._forms],
            matcher.rarity[self._forms],
            matcher.is_usual[self._forms],
            matcher.is_vague[self._forms],
            np.log(self._lengths),
        ]
