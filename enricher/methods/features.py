"""What the default method measures of each candidate, apart from its meaning. Each group is a few array operations."""

import numpy as np

from enricher.methods.statistics import number_terms, word_statistics
from enricher.text.candidates import LONGEST_PHRASE, Candidates
from enricher.text.document import Document
from enricher.text.lexicon import ACRONYM, CAPITAL, CUE, CUES, HAS_DIGIT, HYPHEN, IS_CONTENT, IS_PLURAL, LETTERS, ZIPF

# Each feature's values, by "group: name". The group is what `explain` and the ablation add up.
Features = dict[str, np.ndarray]

_OFFSETS = np.arange(LONGEST_PHRASE)
_NEIGHBOURS = {
    "noun": "NP",
    "adjective": "A",
    "participle": "GD",
    "article": "T",
    "linker": "L",
    "verb": "V",
    "punctuation": ".",
    "function word": "O",
}
_NEIGHBOUR_OF_ROLE = np.array(
    [[chr(code) in roles for roles in _NEIGHBOURS.values()] for code in range(128)], np.float32
)
_CUE_NAMES = ("list", "bracket", "quote", "a", "this")
_CUE_COLUMNS = np.eye(len(CUES), dtype=np.float32)[:, 1:]
_OCCURRENCE_NAMES = (
    *(f"context: {kind} {side}" for side in ("before", "after") for kind in (*_NEIGHBOURS, *_CUE_NAMES)),
    *(f"form: starts with {kind}" for kind in ("adjective", "-ing", "participle")),
    *("form: ends with noun", "form: plural", "form: capitalised", "context: cuts a name"),
    *("context: whole", "context: nothing follows", "position: in the lead"),
)
_AVERAGED_NAMES = (
    *(f"statistics: {name}" for name in ("equation 4", "information", "spread", "relatedness", "position", "case")),
    *("position: words in the title", "position: words' first place", "statistics: word count", "rarity: zipf"),
    *("form: acronym", "form: name", "form: participle", "form: verb", "form: digit", "form: hyphen", "form: capitals"),
    *("form: letters", "rarity: tf-idf"),
)
_COUNT, _ZIPF = _AVERAGED_NAMES.index("statistics: word count"), _AVERAGED_NAMES.index("rarity: zipf")


class Phrases:
    """The candidates of one document, laid out as arrays with a row for each."""

    def __init__(self, document: Document, candidates: Candidates) -> None:
        self.document = document
        self.candidates = candidates
        self.start = candidates.starts[candidates.first]
        self.last = candidates.ends[candidates.first] - 1
        # The places of each phrase's words at its first occurrence, padded by repeating the last.
        reach = self.start[:, None] + _OFFSETS
        self.places = np.minimum(reach, self.last[:, None])
        self.is_content = (reach == self.places) * document.traits[:, IS_CONTENT][self.places]
        self.length = self.is_content.sum(axis=1)
        self.shares = self.is_content / np.maximum(self.length, 1)[:, None]
        # Near the log of inverse document frequency, from how common the word is in the language.
        self.rarity = np.minimum(np.maximum(7 - document.traits[:, ZIPF], 0.3), 5)
        self._occurrences = self._describe_occurrences()

    @property
    def is_whole(self) -> np.ndarray:
        """For each occurrence, whether no neighbour could belong to the phrase."""
        return self._occurrences[:, _OCCURRENCE_NAMES.index("context: whole")]

    def features(self) -> Features:
        return self._word_features() | self._occurrence_features() | self._phrase_features()

    def _word_features(self) -> Features:
        document, traits, tags = self.document, self.document.traits, self.document.probabilities
        statistics = word_statistics(document, number_terms([word.stem for word in document.words]), window=1)
        term_of = statistics.term_of
        first_place = np.empty(len(statistics.count))
        first_place[term_of[::-1]] = np.arange(len(term_of) - 1, -1, -1)
        of_terms = np.array(
            [
                np.log(statistics.score()),
                statistics.information,
                statistics.spread,
                statistics.relatedness,
                statistics.position,
                statistics.case,
                first_place < document.title_length,
                np.log1p(first_place),
                np.log(statistics.count),
            ],
            np.float32,
        )
        of_words = [
            traits[:, ZIPF],
            traits[:, ACRONYM],
            tags[:, 1],
            tags[:, 3] + tags[:, 4],
            tags[:, 5],
            traits[:, HAS_DIGIT],
            traits[:, HYPHEN],
            traits[:, CAPITAL] * (not document.language.capitalises_nouns),
            np.log(traits[:, LETTERS]),
            self.rarity * np.log1p(statistics.count)[term_of],
        ]
        table = np.concatenate([of_terms[:, term_of], np.array(of_words, np.float32)]).T
        features = dict(zip(_AVERAGED_NAMES, (self.shares[:, None] @ table[self.places])[:, 0].T, strict=True))
        # A linking word would otherwise be every phrase's commonest word.
        content_places = np.where(self.is_content, self.places, self.last[:, None]).T
        for column in (0, _COUNT, _ZIPF):
            values, name = table[:, column][content_places], _AVERAGED_NAMES[column]
            features[f"{name}, least"], features[f"{name}, most"] = values.min(axis=0), values.max(axis=0)
            features[f"{name}, first"], features[f"{name}, last"] = values[0], values[-1]
        features["rarity: tf-idf"] = np.log(features["rarity: tf-idf"] * self.length + 0.01)
        return features

    def _describe_occurrences(self) -> np.ndarray:
        document, traits, tags = self.document, self.document.traits, self.document.probabilities
        starts, ends = self.candidates.starts, self.candidates.ends
        kinds = _NEIGHBOUR_OF_ROLE[np.frombuffer(document.roles.encode(), np.uint8)]
        kinds = np.concatenate([kinds, _CUE_COLUMNS[traits[:, CUE].astype(np.intp)]], axis=1)
        # A document ends with a full stop, which so also stands before its first word.
        before, after, lasts = kinds[starts - 1], kinds[ends], ends - 1
        is_name = traits[:, CAPITAL] * (tags[:, 1] > 0.5)
        nothing_follows = 1 - after[:, : 3 if document.language.adjectives_follow else 1].sum(axis=1)
        lead = document.sentence_of[document.title_length] + 1 if document.title_length else 0
        own = [
            tags[lasts, 0] + tags[lasts, 1],
            traits[:, IS_PLURAL][lasts],
            is_name[starts] * is_name[lasts],
            np.maximum(is_name[starts - 1] * is_name[starts], is_name[lasts] * is_name[ends]),
            nothing_follows * (1 - before[:, 0] - before[:, 1]),
            nothing_follows,
            document.sentence_of[starts] == lead,
        ]
        return np.concatenate([before, after, tags[starts, 2:5], np.array(own, np.float32).T], axis=1)

    def _occurrence_features(self) -> Features:
        candidates = self.candidates
        sums = np.add.reduceat(self._occurrences[candidates.by_phrase], candidates.offsets).T
        features = dict(zip(_OCCURRENCE_NAMES, sums / candidates.counts, strict=True))
        features["frequency: whole"], features["frequency: nothing follows"] = np.log1p(sums[-3:-1])
        features["position: in the lead"] = sums[-1] > 0
        return features

    def _phrase_features(self) -> Features:
        document, candidates, counts = self.document, self.candidates, self.candidates.counts
        last_start = candidates.starts[candidates.by_phrase[candidates.offsets + counts - 1]]
        log_counts, everywhere = np.log(counts), np.ones(len(counts))
        return {
            "frequency: count": log_counts,
            "frequency: against the commonest": log_counts - log_counts.max(),
            "frequency: once": counts == 1,
            "frequency: share of a longer phrase": self._longer_counts() / counts,
            "position: first place": np.log1p(self.start),
            "position: relative": self.start / len(document.words),
            "position: reach": (last_start - self.start) / len(document.words),
            "position: in the title": self.start < document.title_length,
            "position: sentence": np.log1p(document.sentence_of[self.start]),
            "form: one word": self.length == 1,
            "form: two words": self.length == 2,
            "form: three words": self.length == 3,
            "form: words": self.length,
            "form: linked": self.last - self.start >= self.length,
            "language: adjectives follow": everywhere * document.language.adjectives_follow,
            "language: no spaces": everywhere * (not document.language.word_separator),
        }

    def _longer_counts(self) -> np.ndarray:
        """The count of the commonest candidate that is each phrase with something added at one end."""
        candidates = self.candidates
        starts, ends, phrase_of = candidates.starts, candidates.ends, candidates.phrase_of
        longer = np.zeros(len(candidates), np.intp)
        # Sorted by one end and then by length, each occurrence is followed by its next longer one.
        for shared, order in ((starts, np.arange(len(starts))), (ends, np.lexsort((-starts, ends)))):
            shared, phrases = shared[order], phrase_of[order]
            np.maximum.at(longer, phrases[:-1], candidates.counts[phrases[1:]] * (shared[:-1] == shared[1:]))
        return longer
