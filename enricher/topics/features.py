"""What speaks for each topic that a document might have: its mentions, its words, its meaning and similar documents."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice, repeat

import numpy as np

from enricher.methods.batch import Offsets
from enricher.nlp.lexicon import Lexicon
from enricher.profile.topics import Associations
from enricher.topics.document_features import (
    BEST_SCORE,
    IN_TITLE,
    LOG_COUNT,
    MAIN_TERMS,
    TERM_COLUMNS,
    WEIGHT,
    DocumentFeatures,
)
from enricher.topics.matching import Matcher, Mentions

_OF_WORDS = ("present", "count", "weight", "best score", "in the title", "as a noun")
# Each name is "group: feature". The groups are what `explain` adds up.
OWN_FEATURES = (
    *(f"mentions: {name}" for name in ("any", "count", "exact", "apart", "first place", "in the title", "score")),
    *(f"words: {which} {name}" for which in ("least", "mean") for name in _OF_WORDS),
    *(f"meaning: {name}" for name in ("closeness", "closest word", "closest phrase")),
    *(f"label: {name}" for name in ("words", "rarity", "is the usual one", "is vague")),
    "document: length",
)
TOPIC_STATISTICS = (
    *("is known", "mentioned", "given", "given if mentioned", "given if not", "coherence", "predictability"),
    *("spread", "mean closeness"),
)
FEATURES = (
    *OWN_FEATURES,
    *(f"similar documents: {name}" for name in ("score", "against the topic's others", "against the best", "rank")),
    *(f"topic: {name}" for name in TOPIC_STATISTICS),
)
_SPREAD = TOPIC_STATISTICS.index("spread")
# A topic that the document does not mention is considered if it is among so many that its words suggest.
_SUGGESTED = 16
# How much a document's vector counts beside its words.
MEANING_SHARE = 0.7
_ANCHORS = 512
_NEAREST_IN_MEANING, _MOST_FORMS_TO_COMPARE = 4, 4000
_AT_ONCE = 100
_NO_MENTIONS = (0, 0, 0, 0, 0, 0)


@dataclass
class Evidence:
    # Those that the document mentions come first.
    topics: np.ndarray
    # A row for each of them.
    features: np.ndarray
    mentions: dict[int, Mentions]


def term_values(of_terms: np.ndarray) -> np.ndarray:
    """How much each term counts for similar documents, before its IDF."""
    return of_terms[:, LOG_COUNT] + of_terms[:, WEIGHT] + of_terms[:, BEST_SCORE] + 0.5 * of_terms[:, IN_TITLE]


def anchor_vectors(lexicon: Lexicon) -> np.ndarray:
    """Of words that the language alone decides."""
    return lexicon.vectors.unit_vectors(list(islice(lexicon.zipf, 200, 200 + 10 * _ANCHORS, 10)))


class FeatureExtractor:
    """Gathers the evidence in one language."""

    def __init__(self, matcher: Matcher, associations: Associations | None) -> None:
        self.matcher = matcher
        self.associations = associations
        if associations:
            self._stem_rows = {stem: row for row, stem in enumerate(associations.stems)}
            # The column of each topic of the list. The last column, of zeros, is for those that the sample lacked.
            self._columns = np.full(len(matcher.usual_form), -1)
            self._columns[associations.topics] = np.arange(len(associations.topics))
            self._statistics = np.pad(associations.statistics, ((0, 0), (0, 1)))
            ours, theirs = anchor_vectors(matcher.lexicon).astype(np.float64), associations.anchors.astype(np.float64)
            into_theirs = np.linalg.solve(ours.T @ ours + 1e-4 * np.eye(ours.shape[1]), ours.T @ theirs)
            self._of_meaning = (into_theirs @ associations.of_meaning).astype(np.float32)

    def evidence(self, readings: Sequence[DocumentFeatures], with_nearest: bool = False) -> Iterator[Evidence]:
        """With associations, the columns are `FEATURES`. Without, `OWN_FEATURES`, and perhaps of near topics too."""
        for start in range(0, len(readings), _AT_ONCE):
            yield from self._evidence(readings[start : start + _AT_ONCE], with_nearest)

    def _evidence(self, readings: Sequence[DocumentFeatures], with_nearest: bool) -> Iterator[Evidence]:
        known, mentions = self.associations, list(map(self.matcher.mentions, readings))
        if known:
            scores = self._association_scores(readings, known)
            order = (-scores).argsort(axis=1)
            suggested = known.topics[order[:, :_SUGGESTED]].tolist()
        else:
            suggested = [self._nearest_in_meaning(reading) if with_nearest else [] for reading in readings]
        listed = [[*own, *(at for at in more if at not in own)] for own, more in zip(mentions, suggested, strict=True)]
        topics, runs = np.array(list(chain.from_iterable(listed)), np.intp), Offsets(map(len, listed))
        found = [own.get(topic) for own, some in zip(mentions, listed, strict=True) for topic in some]
        rows = self._own_features(readings, runs, topics, found)
        if known:
            columns, ranks = self._columns[topics], np.full((len(order), order.shape[1] + 1), order.shape[1])
            np.put_along_axis(ranks, order, np.arange(order.shape[1]), axis=1)
            own, statistics = scores[runs.document_of, columns] * (columns >= 0), self._statistics[:, columns]
            rows += [
                own,
                own / (statistics[_SPREAD] + 0.002),
                own - scores.max(axis=1)[runs.document_of],
                np.log1p(ranks[runs.document_of, columns]),
                *statistics,
            ]
        features = np.array(rows, np.float32).T.copy()
        return (Evidence(topics[run], features[run], own) for run, own in zip(runs.slices(), mentions, strict=True))

    def related_terms(self, reading: DocumentFeatures, topic: int) -> list[str]:
        """The document's terms that speak for the topic, the strongest first."""
        known = self.associations
        if known is None or self._columns[topic] < 0:
            return []
        values = dict(zip(reading.terms, term_values(reading.of_terms).tolist(), strict=True))
        rows = {term: self._stem_rows[term] for term in values if term in self._stem_rows}
        pull = {
            term: values[term] * known.idf[row] * known.of_stems[row, self._columns[topic]]
            for term, row in rows.items()
        }
        return sorted((term for term in pull if pull[term] > 0), key=lambda term: -pull[term])

    def _nearest_in_meaning(self, reading: DocumentFeatures) -> list[int]:
        """Among very many labels, one is always near by chance."""
        if len(self.matcher.texts) > _MOST_FORMS_TO_COMPARE:
            return []
        forms = np.argsort(-(self.matcher.vectors @ reading.centre), kind="stable")[:_NEAREST_IN_MEANING]
        return sorted({self.matcher.topic_of[form] for form in forms.tolist()})

    def _association_scores(self, readings: Sequence[DocumentFeatures], known: Associations) -> np.ndarray:
        """A row for each document."""
        rows, runs = _look_up_terms(readings, self._stem_rows)
        is_known = rows >= 0
        rows, runs = rows[is_known], Offsets(np.bincount(runs.document_of[is_known], minlength=len(readings)))
        values = term_values(np.concatenate([one.of_terms for one in readings]))[is_known] * known.idf[rows]
        values /= np.sqrt(runs.sums(values * values) + 1e-12).astype(np.float32)[runs.document_of]
        of_stems = [values[run] @ known.of_stems.take(rows[run], axis=0).astype(np.float32) for run in runs.slices()]
        return of_stems * known.scales + [one.centre @ self._of_meaning for one in readings] + known.intercepts

    def _own_features(
        self, readings: Sequence[DocumentFeatures], runs: Offsets, topics: np.ndarray, mentions: list[Mentions | None]
    ) -> list[np.ndarray]:
        matcher = self.matcher
        found = [(at.form, at.count, at.exact, at.apart, at.first, at.score) if at else _NO_MENTIONS for at in mentions]
        form, count, exact, apart, first, score = np.array(found, np.float32).reshape(-1, len(_NO_MENTIONS)).T
        is_mentioned = count > 0
        forms = np.where(is_mentioned, form.astype(np.intp), matcher.usual_form[topics])
        # The rows, among all the documents' terms, of the labels' stems. The last, of zeros, is for one that is absent.
        numbers, terms = _look_up_terms(readings, matcher.stem_numbers)
        width = len(matcher.stem_numbers) + 2
        held = np.append(terms.document_of * width + numbers, len(readings) * width)
        wanted, order = runs.document_of[:, None] * width + matcher.form_stems[forms], held.argsort()
        rows = order[held.searchsorted(wanted, sorter=order)]
        of_terms = np.concatenate([*(one.of_terms for one in readings), np.zeros((1, TERM_COLUMNS), np.float32)])
        of_words = of_terms[np.where(held[rows] == wanted, rows, -1)]
        vectors, cosines = matcher.vectors[forms], np.zeros((len(forms), 1 + MAIN_TERMS), np.float32)
        main_scores = np.zeros((len(readings), MAIN_TERMS), np.float32)
        for one, run, scores in zip(readings, runs.slices(), main_scores, strict=True):
            scores[: len(one.main_scores)] = one.main_scores
            cosines[run, : 1 + len(one.main_scores)] = vectors[run] @ one.compared(matcher.lexicon).T
        closeness, cosines = cosines[:, 0], cosines[:, 1:]
        title_lengths, lengths = np.array([(one.title_length, len(one.stems)) for one in readings]).T[
            :, runs.document_of
        ]
        return [
            is_mentioned,
            np.log1p(count),
            np.log1p(exact),
            np.log1p(apart),
            is_mentioned * (8 - np.log1p(first)),
            is_mentioned & (first < title_lengths),
            np.sqrt(score),
            *of_words.min(axis=1).T,
            *(matcher.shares[forms, None] @ of_words)[:, 0].T,
            closeness,
            cosines.max(axis=1, initial=0),
            (cosines * cosines * cosines * main_scores[runs.document_of]).max(axis=1, initial=0),
            matcher.lengths[forms],
            matcher.rarity[forms],
            matcher.is_usual[forms],
            matcher.is_vague[forms],
            np.log(lengths),
        ]


def _look_up_terms(readings: Sequence[DocumentFeatures], numbers: dict[str, int]) -> tuple[np.ndarray, Offsets]:
    """The number of each of the documents' terms, or -1."""
    runs, terms = Offsets(len(one.terms) for one in readings), chain.from_iterable(one.terms for one in readings)
    return np.fromiter(map(numbers.get, terms, repeat(-1)), np.intp, len(runs)), runs
