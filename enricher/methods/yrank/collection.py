"""What a collection's profile adds to the default method: the phrases that it shares and often stresses rise."""

from itertools import repeat

import numpy as np

from enricher.methods.mlp import MLP
from enricher.nlp.candidates import Candidates
from enricher.nlp.document import Document
from enricher.nlp.words import Kind
from enricher.profile.profile import Profile

# In log-odds. Enough to put any phrase below the least score.
_EXCLUDED = -20.0
FROM_THE_DOCUMENT = (
    *("form: one word", "form: name", "rarity: zipf", "frequency: count", "position: in the title", "context: whole"),
    *("language: adjectives follow", "genre: word length", "genre: names", "genre: function words"),
    *("subject: label", "subject: synonym"),
)
COLLECTION_FEATURES = (
    "alone",
    *FROM_THE_DOCUMENT,
    *(f"collection: {name}" for name in ("documents", "mean score", "weight", "occurrences", "against the language")),
)


class _SharedPhrases:
    """A profile's phrases in one language, with a row of features for each. Row 0 is for all other phrases."""

    def __init__(self, profile: Profile, document: Document) -> None:
        phrases = profile.phrases(document.language.code)
        total = profile.languages.get(document.language.code, 1)
        self.rows = {key: row for row, key in enumerate(phrases, 1)}
        self.is_generic = np.array([False, *(one.is_generic for one in phrases.values())])
        counts = np.array([(one.documents, one.occurrences, one.weight) for one in phrases.values()], float)
        document_frequency, occurrences, weight = counts.reshape(-1, 3).T
        zipf = np.array([document.lexicon.zipf.get(key, 0) for key in phrases])
        own = [
            np.log1p(document_frequency / total * 100),
            np.log((weight + 0.2) / (document_frequency + 2)),
            np.log1p(weight / total * 500),
            np.log((occurrences + 1) / (document_frequency + 1)),
            (np.log10(occurrences / max(occurrences.sum(), 1)) + 9 - zipf) * (zipf > 0),
        ]
        self.features = np.pad(np.array(own, np.float32), ((0, 0), (1, 0)))


def collection_features(
    document: Document, candidates: Candidates, alone: np.ndarray, document_features: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """`COLLECTION_FEATURES` with a row for each candidate, and whether the profile shares, and suppresses, each."""
    profile = document.profile
    assert profile is not None
    shared = profile.once(("features", document.language.code), lambda: _SharedPhrases(profile, document))
    find = shared.rows.get
    rows = np.fromiter(map(find, candidates.keys, repeat(0)), np.intp, len(candidates))
    is_excluded = shared.is_generic[rows]
    acronyms = profile.acronyms(document.language.code)
    for key in filter(acronyms.__contains__, candidates.keys):
        phrase = candidates.keys.index(key)
        if document.words[candidates.span(phrase)[0]].kind == Kind.ACRONYM:
            # With no long form it would fall into the bucket of an ordinary word, as CAT would into "cat".
            rows[phrase] = find(acronyms[key] or "", 0)
            is_excluded[phrase] = acronyms[key] is None
    features = [alone[None], document_features, shared.features.take(rows, axis=1)]
    return np.concatenate(features, dtype=np.float32).T, rows > 0, is_excluded


def collection_offsets(
    document: Document, candidates: Candidates, alone: np.ndarray, document_features: np.ndarray, network: MLP
) -> np.ndarray:
    """What to add to each candidate's log-odds. A phrase that the collection does not share gets nothing."""
    features, is_shared, is_excluded = collection_features(document, candidates, alone, document_features)
    return np.where(is_excluded, _EXCLUDED, is_shared * network.log_odds(features))
