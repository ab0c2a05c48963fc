"""What the default method measures of each candidate, apart from its meaning. Each group is a few array operations."""

from collections.abc import Sequence
from itertools import product

import numpy as np

from enricher.methods.batch import Batch, BatchCandidates, BatchTerms
from enricher.methods.statistics import word_statistics
from enricher.nlp.candidates import MAX_PHRASE_WORDS, Candidates
from enricher.nlp.document import Document
from enricher.nlp.grammar import Role
from enricher.nlp.rarity import word_rarity
from enricher.nlp.tags import Tag
from enricher.nlp.words import ACRONYM, CAPITAL, CUE, CUES, HAS_DIGIT, HYPHEN, IS_CONTENT, IS_PLURAL, LETTERS, ZIPF

_OFFSETS = np.arange(MAX_PHRASE_WORDS)
_NEIGHBOURS = {
    "noun": (Role.NOUN, Role.NAME),
    "adjective": (Role.ADJECTIVE,),
    "participle": (Role.GERUND, Role.PARTICIPLE),
    "article": (Role.ARTICLE,),
    "linker": (Role.LINKER,),
    "verb": (Role.VERB,),
    "punctuation": (Role.PUNCTUATION,),
    "function word": (Role.OTHER,),
}
_NOUN, _ADJECTIVE, _PARTICIPLE = map(list(_NEIGHBOURS).index, ("noun", "adjective", "participle"))
_OPENING_TAGS = slice(Tag.ADJECTIVE, Tag.PARTICIPLE + 1)
# A row for each role's letter, by its code.
_NEIGHBOUR_OF_ROLE = np.zeros((128, len(_NEIGHBOURS)), np.float32)
for _column, _roles in enumerate(_NEIGHBOURS.values()):
    _NEIGHBOUR_OF_ROLE[list(map(ord, _roles)), _column] = 1
_CUE_NAMES = ("list", "bracket", "quote", "a", "this")
_CUE_COLUMNS = np.eye(len(CUES), dtype=np.float32)[:, 1:]
_OCCURRENCE_NAMES = (
    *(f"context: {kind} {side}" for side, kind in product(("before", "after"), (*_NEIGHBOURS, *_CUE_NAMES))),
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
_TF_IDF = _AVERAGED_NAMES.index("rarity: tf-idf")
_WHOLE, _NOTHING_FOLLOWS, _IN_THE_LEAD = map(
    _OCCURRENCE_NAMES.index, ("context: whole", "context: nothing follows", "position: in the lead")
)
_EXTREME_NAMES = ("statistics: equation 4", "statistics: word count", "rarity: zipf")
_EXTREMES_OF = list(map(_AVERAGED_NAMES.index, _EXTREME_NAMES))
# Each name is "group: feature". The groups are what `explain` and the ablation add up.
PHRASE_FEATURES = (
    *_AVERAGED_NAMES,
    *(f"{name}, {which}" for which, name in product(("least", "most", "first", "last"), _EXTREME_NAMES)),
    *_OCCURRENCE_NAMES,
    *(f"frequency: {name}" for name in ("whole", "nothing follows", "count", "against the commonest", "once")),
    "frequency: share of a longer phrase",
    *(f"position: {name}" for name in ("first place", "relative", "reach", "in the title", "sentence")),
    *(f"form: {name}" for name in ("one word", "two words", "three words", "words", "linked")),
    *("language: adjectives follow", "language: no spaces"),
    *(f"genre: {name}" for name in ("word length", "names", "function words", "verbs")),
)


def _lead_sentence(document: Document) -> int:
    """The first after the title."""
    if not document.title_length:
        return 0
    return document.sentence_of[document.title_length] + 1


class BatchPhrases:
    """The candidates of a batch, as arrays with a row for each. Each document must have a candidate."""

    def __init__(self, documents: Sequence[Document], found: Sequence[Candidates]) -> None:
        self.batch = batch = Batch(documents)
        self.candidates = candidates = BatchCandidates(batch, found)
        # The first and the last word of each phrase's first occurrence.
        self.start = candidates.starts[candidates.first]
        self.last = candidates.ends[candidates.first] - 1
        # All its words, padded by repeating the last; which of those are content words; and each one's share of them.
        unbounded = self.start[:, None] + _OFFSETS
        self.indices = np.minimum(unbounded, self.last[:, None])
        self.is_content = (unbounded == self.indices) * batch.traits[:, IS_CONTENT][self.indices]
        self.length = self.is_content.sum(axis=1)
        self.shares = self.is_content / np.maximum(self.length, 1)[:, None]
        # For each word, near the log of inverse document frequency, from how common it is in the language.
        self.rarity = word_rarity(batch.traits[:, ZIPF])
        # These three have an entry for each document.
        self.adjectives_follow = np.array([one.language.adjectives_follow for one in batch.documents])
        self.capitalises_nouns = np.array([one.language.capitalises_nouns for one in batch.documents])
        self.has_no_spaces = np.array([not one.language.word_separator for one in batch.documents])
        self.occurrences = self._describe_occurrences()
        # For each occurrence, whether no neighbour could belong to the phrase.
        self.is_whole = self.occurrences[:, _WHOLE]

    def features(self) -> np.ndarray:
        """`PHRASE_FEATURES`, as rows."""
        return np.concatenate(
            [self._word_features(), self._phrase_features(), self._genre_features()], dtype=np.float32
        )

    def _word_features(self) -> np.ndarray:
        """The first of `PHRASE_FEATURES`, as rows: means and extremes over each phrase's words."""
        batch, traits, tags = self.batch, self.batch.traits, self.batch.probabilities
        terms = BatchTerms(batch.stem_hashes, batch.words.document_of, len(batch.documents))
        statistics = word_statistics(batch, terms, window=1)
        term_of = terms.numbers
        first_index = terms.firsts - batch.words.starts[terms.offsets.document_of]
        of_terms = np.array(
            [
                np.log(statistics.score()),
                statistics.information,
                statistics.spread,
                statistics.relatedness,
                statistics.position,
                statistics.case,
                first_index < batch.title_lengths[terms.offsets.document_of],
                np.log1p(first_index),
                np.log(statistics.count),
            ],
            np.float32,
        )
        of_words = [
            traits[:, ZIPF],
            traits[:, ACRONYM],
            tags[:, Tag.NAME],
            tags[:, Tag.GERUND] + tags[:, Tag.PARTICIPLE],
            tags[:, Tag.VERB],
            traits[:, HAS_DIGIT],
            traits[:, HYPHEN],
            traits[:, CAPITAL] * ~self.capitalises_nouns[batch.words.document_of],
            np.log(traits[:, LETTERS]),
            self.rarity * np.log1p(statistics.count)[term_of],
        ]
        table = np.concatenate([of_terms.take(term_of, axis=1), np.array(of_words, np.float32)]).T.copy()
        means = (self.shares[:, None] @ table.take(self.indices, axis=0))[:, 0].T
        means[_TF_IDF] = np.log(means[_TF_IDF] * self.length + 0.01)
        # A linking word would otherwise be every phrase's commonest word.
        values = table[:, _EXTREMES_OF].take(np.where(self.is_content, self.indices, self.last[:, None]).T, axis=0)
        return np.concatenate([means, values.min(axis=0).T, values.max(axis=0).T, values[0].T, values[-1].T])

    def _describe_occurrences(self) -> np.ndarray:
        batch, traits, tags = self.batch, self.batch.traits, self.batch.probabilities
        starts = self.candidates.starts
        ends = self.candidates.ends
        owner = self.candidates.occurrences.document_of
        roles = np.frombuffer("".join([one.roles for one in batch.documents]).encode(), np.uint8)
        cues = traits[:, CUE].astype(np.intp)
        kinds = np.concatenate([_NEIGHBOUR_OF_ROLE.take(roles, axis=0), _CUE_COLUMNS.take(cues, axis=0)], axis=1)
        # A document ends with a full stop, which so also stands before the first word of each.
        before = kinds.take(starts - 1, axis=0)
        after = kinds.take(ends, axis=0)
        lasts = ends - 1
        is_name = traits[:, CAPITAL] * (tags[:, Tag.NAME] > 0.5)
        modifier_follows = (after[:, _ADJECTIVE] + after[:, _PARTICIPLE]) * self.adjectives_follow[owner]
        nothing_follows = 1 - after[:, _NOUN] - modifier_follows
        leads = list(map(_lead_sentence, batch.documents))
        own = [
            tags[lasts, Tag.NOUN] + tags[lasts, Tag.NAME],
            traits[:, IS_PLURAL][lasts],
            is_name[starts] * is_name[lasts],
            np.maximum(is_name[starts - 1] * is_name[starts], is_name[lasts] * is_name[ends]),
            nothing_follows * (1 - before[:, _NOUN] - before[:, _ADJECTIVE]),
            nothing_follows,
            batch.own_sentence[starts] == np.array(leads)[owner],
        ]
        return np.concatenate([before, after, tags[starts, _OPENING_TAGS], np.array(own, np.float32).T], axis=1)

    def _phrase_features(self) -> np.ndarray:
        """The next of `PHRASE_FEATURES`, as rows: means over each phrase's occurrences, and what it is as a whole."""
        batch, candidates, counts = self.batch, self.candidates, self.candidates.counts
        owner = candidates.phrases.document_of
        start = self.start - batch.words.starts[owner]
        words = batch.words.sizes[owner]
        sums = np.add.reduceat(self.occurrences.take(candidates.by_phrase, axis=0), candidates.offsets).T
        means = sums / counts
        means[_IN_THE_LEAD] = sums[_IN_THE_LEAD] > 0
        last_start = candidates.starts[candidates.by_phrase[candidates.offsets + counts - 1]]
        log_counts = np.log(counts)
        own = [
            np.log1p(sums[_WHOLE]),
            np.log1p(sums[_NOTHING_FOLLOWS]),
            log_counts,
            log_counts - candidates.phrases.largest(log_counts),
            counts == 1,
            self._longer_counts() / counts,
            np.log1p(start),
            start / words,
            (last_start - self.start) / words,
            start < batch.title_lengths[owner],
            np.log1p(batch.own_sentence[self.start]),
            self.length == 1,
            self.length == 2,
            self.length == 3,
            self.length,
            self.last - self.start >= self.length,
            self.adjectives_follow[owner],
            self.has_no_spaces[owner],
        ]
        return np.concatenate([means, np.array(own, np.float32)])

    def _genre_features(self) -> np.ndarray:
        """The last of `PHRASE_FEATURES`. People label a paper with longer phrases than a question or a listing."""
        words = self.batch.words
        is_content = self.batch.traits[:, IS_CONTENT]
        tags = np.add.reduceat(self.batch.probabilities, words.starts).T
        of_documents = [
            words.sums(is_content * self.batch.traits[:, LETTERS]) / (words.sums(is_content) + 1),
            tags[Tag.NAME] / (tags[Tag.NOUN] + tags[Tag.NAME] + 1),
            tags[Tag.OTHER] / words.sizes,
            tags[Tag.VERB] / words.sizes,
        ]
        return np.array(of_documents, np.float32)[:, self.candidates.phrases.document_of]

    def _longer_counts(self) -> np.ndarray:
        """The count of the commonest candidate that is each phrase with something added at one end."""
        candidates = self.candidates
        starts = candidates.starts
        ends = candidates.ends
        phrase_of = candidates.phrase_of
        longer = np.zeros(len(candidates.phrases), np.intp)
        # Sorted by one end and then by length, each occurrence is followed by its next longer one.
        for shared, order in ((starts, np.arange(len(starts))), (ends, np.lexsort((-starts, ends)))):
            shared = shared[order]
            phrases = phrase_of[order]
            np.maximum.at(longer, phrases[:-1], candidates.counts[phrases[1:]] * (shared[:-1] == shared[1:]))
        return longer
