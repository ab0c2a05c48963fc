"""What the subject scheme says of each candidate: people choose the phrases that name a known subject."""

import math
from collections.abc import Callable
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from enricher.nlp.candidates import Candidates
from enricher.nlp.document import Document
from enricher.nlp.lexicon import Lexicon
from enricher.subjects.scheme import load_scheme

_OF_THE_FORM = ("label", "synonym", "major", "ambiguous", "place", "narrower")
SUBJECT_FEATURES = tuple(f"subject: {name}" for name in (*_OF_THE_FORM, "cues", "first word", "last word"))


class _Form(NamedTuple):
    features: tuple[float, ...]
    cues: frozenset[str]


def subject_features(document: Document, candidates: Candidates) -> np.ndarray:
    """`SUBJECT_FEATURES`, as rows."""
    forms = _forms(document.lexicon)
    features = np.zeros((len(SUBJECT_FEATURES), len(candidates)), np.float32)
    if not forms:
        return features
    words = set(document.keys)
    for phrase, key in enumerate(candidates.keys):
        if form := forms.get(key):
            features[:-2, phrase] = *form.features, math.log1p(len(form.cues & words))
    is_subject = np.fromiter(map(forms.__contains__, document.keys), bool, len(document.keys))
    starts = candidates.starts[candidates.first]
    lasts = candidates.ends[candidates.first] - 1
    features[-2] = is_subject[starts] & (lasts > starts)
    features[-1] = is_subject[lasts] & (lasts > starts)
    return features


@lru_cache(maxsize=64)
def _forms(lexicon: Lexicon) -> dict[str, _Form]:
    """The scheme's labels and synonyms in one language, by the key that a candidate would have."""
    key_of = _key_function(lexicon)
    forms: dict[str, _Form] = {}
    for subject in load_scheme():
        wording = subject.wordings.get(lexicon.language.code)
        if wording is None:
            continue
        cues = frozenset(map(key_of, wording.cues))
        for form in wording.forms:
            is_label = form == wording.label
            kind = (is_label, not is_label, subject.is_major, form in wording.ambiguous, subject.is_place)
            if is_label or key_of(form) not in forms:
                forms[key_of(form)] = _Form((*kind, math.log1p(len(subject.narrower))), cues)
    return forms


def _key_function(lexicon: Lexicon) -> Callable[[str], str]:
    @cache
    def key_of(phrase: str) -> str:
        if lexicon.language.is_richly_inflected or "'" in phrase:
            return "".join([word.key for word in lexicon.bare_words(phrase)])
        return lexicon.inflection.phrase_key(phrase)

    return key_of
