"""What a collection's profile adds to the default method: shared, specific phrases rise, and generic ones go."""

from functools import lru_cache

import numpy as np

from enricher.methods.yrank.fusion import Fusion
from enricher.profile.profile import Profile, SharedPhrase
from enricher.text.candidates import Candidates
from enricher.text.document import Document
from enricher.text.words import Kind

# In log-odds. Enough to put any phrase below the least score.
_EXCLUDED = -20.0


def describe_shared(phrases: list[SharedPhrase], documents: int) -> np.ndarray:
    """The features of phrases that the collection shares, a row for each."""
    counts = np.array([(one.documents, one.occurrences, one.weight, " " not in one.label) for one in phrases], float)
    held_by, occurrences, weight, is_one_word = counts.reshape(-1, 4).T
    own = np.array(
        [
            np.ones(len(phrases)),
            np.log1p(held_by / documents * 100),
            np.log((weight + 0.2) / (held_by + 2)),
            np.log1p(weight / documents * 500),
            np.log((occurrences + 1) / (held_by + 1)),
        ]
    )
    return np.concatenate([own, own * is_one_word]).T


def collection_offsets(profile: Profile, document: Document, candidates: Candidates, fusion: Fusion) -> np.ndarray:
    """What to add to each candidate's log-odds. A phrase that the collection does not share gets nothing."""
    find = _offsets(profile, document.language.code, fusion).get
    offsets = np.array([find(key, 0.0) for key in candidates.keys])
    if acronyms := profile.acronyms(document.language.code):
        for phrase, key in enumerate(candidates.keys):
            # In lower case it would fall into the bucket of an ordinary word, as CAT would into "cat".
            if key in acronyms and document.words[candidates.span(phrase)[0]].kind is Kind.ACRONYM:
                offsets[phrase] = find(acronyms[key] or "", _EXCLUDED)
    return offsets


@lru_cache(maxsize=32)
def _offsets(profile: Profile, language: str, fusion: Fusion) -> dict[str, float]:
    phrases = profile.phrases(language)
    offsets = describe_shared(list(phrases.values()), profile.languages.get(language, 1)) @ fusion.collection
    return {
        key: _EXCLUDED if one.is_generic else offset
        for (key, one), offset in zip(phrases.items(), offsets.tolist(), strict=True)
    }
