"""Word priors for a language with no labelled set: those of the English and French words spelt almost alike."""

import unicodedata

import numpy as np
import wordfreq
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

from enricher import models
from enricher.methods.yrank.fusion import Fusion, prior_directions

BORROWERS = ("es", "pt", "it")
LENDERS = ("en", "fr")
COMPARED_WORDS = 10_000
KEPT_WORDS = 1500
ALIKE = 0.75


def borrowed_priors(fusion: Fusion) -> dict[str, dict[str, list[float]]]:
    lent = []
    lent_priors = []
    for code in LENDERS:
        lexicon = models.open_lexicon(code, None, None)
        words = _common_words(code)
        lent += [_unaccented(word) for word in words]
        lent_priors.append(lexicon.vectors.unit_vectors(words) @ prior_directions(fusion, lexicon))
    priors = np.concatenate(lent_priors)
    borrowed = {}
    for code in BORROWERS:
        words = _common_words(code)
        plain = [_unaccented(word) for word in words]
        likeness = cdist(plain, lent, scorer=Levenshtein.normalized_similarity, score_cutoff=ALIKE) ** 8
        kept = likeness.any(axis=1).nonzero()[0][: 2 * KEPT_WORDS : 2]
        values = likeness[kept] @ priors / likeness[kept].sum(axis=1, keepdims=True)
        kept_words = [words[position] for position in kept]
        borrowed[code] = dict(zip(kept_words, values.astype(float).round(3).tolist(), strict=True))
    return borrowed


def _common_words(code: str) -> list[str]:
    return [word for word in wordfreq.top_n_list(code, COMPARED_WORDS)[100:] if len(word) > 4 and word.isalpha()]


def _unaccented(word: str) -> str:
    return unicodedata.normalize("NFD", word).encode("ascii", "ignore").decode()
