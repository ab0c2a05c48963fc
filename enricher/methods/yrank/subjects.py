"""What the subject scheme says of each candidate: people choose the phrases that name a known subject."""

import math
from collections.abc import Callable
from functools import cache, lru_cache
from itertools import chain, repeat
from typing import NamedTuple

import numpy as np

from enricher.methods.yrank.features import BatchPhrases
from enricher.nlp.lexicon import Lexicon
from enricher.subjects.scheme import load_scheme

_OF_THE_FORM = ("label", "synonym", "major", "ambiguous", "place", "narrower")
SUBJECT_FEATURES = tuple(f"subject: {name}" for name in (*_OF_THE_FORM, "cues", "first word", "last word"))


class _Forms(NamedTuple):
    """The scheme's labels and synonyms in one language. Row 0 is for all other phrases."""

    # By the key that a candidate would have.
    rows: dict[str, int]
    features: np.ndarray
    cues: list[tuple[str, ...]]


def subject_features(phrases: BatchPhrases) -> np.ndarray:
    """`SUBJECT_FEATURES`, as rows, for a batch in one language."""
    documents = phrases.batch.documents
    forms = _forms(documents[0].lexicon)
    offsets = phrases.candidates.phrases
    features = np.zeros((len(SUBJECT_FEATURES), len(offsets)), np.float32)
    if not forms.rows:
        return features
    keys = chain.from_iterable(candidates.keys for candidates in phrases.candidates.of_documents)
    rows = np.fromiter(map(forms.rows.get, keys, repeat(0)), np.intp, len(offsets))
    features[: len(_OF_THE_FORM)] = forms.features.take(rows, axis=0).T

    known = rows.nonzero()[0]
    words = [set(document.keys) for document in documents]
    cue_counts = []
    for row, document in zip(rows[known].tolist(), offsets.document_of[known].tolist(), strict=True):
        cue_counts.append(len(words[document].intersection(forms.cues[row])))
    features[-3, known] = np.log1p(cue_counts)

    word_keys = chain.from_iterable(document.keys for document in documents)
    is_subject = np.fromiter(map(forms.rows.__contains__, word_keys), bool, len(phrases.batch.words))
    features[-2:] = is_subject[[phrases.start, phrases.last]] & (phrases.last > phrases.start)
    return features


@lru_cache(maxsize=64)
def _forms(lexicon: Lexicon) -> _Forms:
    key_of = _key_function(lexicon)
    rows: dict[str, int] = {}
    features: list[tuple[float, ...]] = [(0,) * len(_OF_THE_FORM)]
    cues: list[tuple[str, ...]] = [()]
    for subject in load_scheme():
        wording = subject.wordings.get(lexicon.language.code)
        if wording is None:
            continue
        own_cues = tuple(map(key_of, wording.cues))
        for form in wording.forms:
            is_label = form == wording.label
            if is_label or key_of(form) not in rows:
                rows[key_of(form)] = len(features)
                kind = (is_label, not is_label, subject.is_major, form in wording.ambiguous, subject.is_place)
                features.append((*kind, math.log1p(len(subject.narrower))))
                cues.append(own_cues)
    return _Forms(rows, np.array(features, np.float32), cues)


def _key_function(lexicon: Lexicon) -> Callable[[str], str]:
    @cache
    def key_of(phrase: str) -> str:
        if lexicon.language.is_richly_inflected or "'" in phrase:
            return "".join([word.key for word in lexicon.bare_words(phrase)])
        return lexicon.inflection.phrase_key(phrase)

    return key_of
