"""What speaks for each topic that a document might have: its mentions, its words, its meaning and similar documents."""

import math
from dataclasses import dataclass
from itertools import islice, repeat

import numpy as np

from enricher.facets.topics.matching import Matcher, Mentions
from enricher.facets.topics.reading import BEST_SCORE, IN_TITLE, LOG_COUNT, TERM_COLUMNS, WEIGHT, Reading
from enricher.profile.topics import Associations
from enricher.text.lexicon import Lexicon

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
_NO_MENTIONS = (0, 0, 0, 0, 0)


@dataclass
class Evidence:
    # Those that the document mentions come first.
    topics: np.ndarray
    # A row for each of them.
    features: np.ndarray
    mentions: dict[int, Mentions]


def term_values(reading: Reading) -> np.ndarray:
    """How much each term counts for similar documents, before its IDF."""
    of_terms = reading.of_terms
    return of_terms[:, LOG_COUNT] + of_terms[:, WEIGHT] + of_terms[:, BEST_SCORE] + 0.5 * of_terms[:, IN_TITLE]


def anchor_vectors(lexicon: Lexicon) -> np.ndarray:
    """Of words that the language alone decides."""
    return lexicon.vectors.unit_vectors(list(islice(lexicon.zipf, 200, 200 + 10 * _ANCHORS, 10)))


class Witness:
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

    def evidence(self, reading: Reading, also: np.ndarray | None = None) -> Evidence:
        """With associations, the columns are `FEATURES`. Without, `OWN_FEATURES`, also of the topics in `also`."""
        mentions = self.matcher.mentions(reading)
        known = self.associations
        if known:
            scores = self._association_scores(reading, known)
            order = (-scores).argsort()
            also = known.topics[order[:_SUGGESTED]]
        others = [] if also is None else [topic for topic in also.tolist() if topic not in mentions]
        topics = np.array([*mentions, *others], np.intp)
        rows = self._own_features(reading, mentions, others)
        if known and len(topics):
            columns, ranks = self._columns[topics], np.full(len(scores) + 1, len(scores))
            ranks[order] = np.arange(len(scores))
            own, statistics = scores[columns] * (columns >= 0), self._statistics[:, columns]
            rows += [
                own,
                own / (statistics[_SPREAD] + 0.002),
                own - scores[order[0]],
                np.log1p(ranks[columns]),
                *statistics,
            ]
        width = len(FEATURES if known else OWN_FEATURES)
        return Evidence(
            topics, np.array(rows, np.float32).T if len(topics) else np.zeros((0, width), np.float32), mentions
        )

    def related_terms(self, reading: Reading, topic: int) -> list[str]:
        """The document's terms that speak for the topic, the strongest first."""
        known = self.associations
        if known is None or self._columns[topic] < 0:
            return []
        values = dict(zip(reading.terms, term_values(reading).tolist(), strict=True))
        rows = {term: self._stem_rows[term] for term in values if term in self._stem_rows}
        pull = {
            term: values[term] * known.idf[row] * known.of_stems[row, self._columns[topic]]
            for term, row in rows.items()
        }
        return sorted((term for term in pull if pull[term] > 0), key=lambda term: -pull[term])

    def _association_scores(self, reading: Reading, known: Associations) -> np.ndarray:
        find = self._stem_rows.get
        rows = np.fromiter(map(find, reading.terms, repeat(-1)), np.intp, len(reading.terms))
        is_known = rows >= 0
        rows = rows[is_known]
        values = term_values(reading)[is_known] * known.idf[rows]
        values /= np.float32(np.sqrt(values @ values + 1e-12))
        of_stems = values @ known.of_stems.take(rows, axis=0).astype(np.float32)
        return of_stems * known.scales + reading.centre @ self._of_meaning + known.intercepts

    def _own_features(self, reading: Reading, mentions: dict[int, Mentions], others: list[int]) -> list[np.ndarray]:
        matcher, size = self.matcher, len(mentions) + len(others)
        if not size:
            return []
        forms = np.array([*(one.form for one in mentions.values()), *matcher.usual_form[others].tolist()], np.intp)
        found = [(one.count, one.exact, one.apart, one.first, one.score) for one in mentions.values()]
        count, exact, apart, first, score = np.array(found + [_NO_MENTIONS] * len(others), np.float32).T
        is_mentioned = count > 0
        # For each stem of the labels, its row among the document's terms. Row 0, of zeros, is for those that it lacks.
        find, term_of = matcher.stem_numbers.get, np.zeros(len(matcher.stem_numbers) + 1, np.int32)
        numbers = np.fromiter(map(find, reading.terms, repeat(0)), np.intp, len(reading.terms))
        term_of[numbers] = np.arange(1, len(numbers) + 1)
        term_of[0] = 0
        of_terms = np.concatenate([np.zeros((1, TERM_COLUMNS), np.float32), reading.of_terms])
        of_words = of_terms[term_of[matcher.form_stems[forms]]]
        vectors = matcher.vectors[forms]
        cosines = vectors @ matcher.lexicon.vectors.gather(reading.main_vectors).T
        return [
            is_mentioned,
            np.log1p(count),
            np.log1p(exact),
            np.log1p(apart),
            is_mentioned * (8 - np.log1p(first)),
            is_mentioned & (first < reading.title_length),
            np.sqrt(score),
            *of_words.min(axis=1).T,
            *(matcher.shares[forms, None] @ of_words)[:, 0].T,
            vectors @ reading.centre,
            cosines.max(axis=1, initial=0),
            (cosines * cosines * cosines * reading.main_scores).max(axis=1, initial=0),
            matcher.lengths[forms],
            matcher.rarity[forms],
            matcher.is_usual[forms],
            matcher.is_vague[forms],
            np.full(size, math.log(len(reading.stems))),
        ]
