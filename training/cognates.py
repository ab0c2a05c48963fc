"""Word priors for a language with no labelled set: those of the English and French words spelt almost alike."""

import unicodedata

import numpy as np
import wordfreq
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

from enricher import models
from enricher.methods.yrank.fusion import Fusion, prior_directions

BORROWERS, LENDERS = ("es", "pt", "it"), ("en", "fr")
COMPARED_WORDS, KEPT_WORDS, ALIKE = 10_000, 1500, 0.75


def borrowed_priors(fusion: Fusion) -> dict[str, dict[str, list[float]]]:
    lent = [(word, code) for code in LENDERS for word in _common_words(code)]
    lexicons = {code: models.open_lexicon(code, None, None) for code in LENDERS}
    priors = np.concatenate(
        [
            one.vectors.unit_vectors(_common_words(code)) @ prior_directions(fusion, one)
            for code, one in lexicons.items()
        ]
    )
    borrowed = {}
    for code in BORROWERS:
        words = _common_words(code)
        plain = [_unaccented(word) for word in words], [_unaccented(word) for word, _ in lent]
        likeness = cdist(*plain, scorer=Levenshtein.normalized_similarity, score_cutoff=ALIKE) ** 8
        kept = likeness.any(axis=1).nonzero()[0][: 2 * KEPT_WORDS : 2]
        values = likeness[kept] @ priors / likeness[kept].sum(axis=1, keepdims=True)
        borrowed[code] = dict(zip([words[at] for at in kept], values.astype(float).round(3).tolist(), strict=True))
    return borrowed


def _common_words(code: str) -> list[str]:
    return [word for word in wordfreq.top_n_list(code, COMPARED_WORDS)[100:] if len(word) > 4 and word.isalpha()]


def _unaccented(word: str) -> str:
    return unicodedata.normalize("NFD", word).encode("ascii", "ignore").decode()
