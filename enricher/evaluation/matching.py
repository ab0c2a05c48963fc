"""The ways in which a predicted phrase can count as a gold one."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from functools import cache

import numpy as np
import Stemmer
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

from enricher.nlp.languages import LANGUAGES, get_language
from enricher.nlp.vectors import WordVectors, normalise

FUZZY_SIMILARITY = 0.8
EMBEDDING_SIMILARITY = 0.8
_WORD = re.compile(r"\w+(?:\+\+|#)?")


def words_of(text: str) -> list[str]:
    return _WORD.findall(unicodedata.normalize("NFC", text).lower())


@cache
def stem_key(code: str) -> Callable[[str], str]:
    """Porter's stemmer for English, as in the literature, and Snowball's for the other languages that have one."""
    language = get_language(code)
    name = language.evaluation_stemmer or language.stemmer
    if name is None:
        return lambda text: "".join(words_of(text))
    stemmer = Stemmer.Stemmer(name)
    return lambda text: " ".join(stemmer.stemWords(words_of(text)))


def distinct(gold: Sequence[str], matching: str, language: str) -> list[str]:
    """The gold phrases that differ from each other."""
    key = _key(matching, language)
    by_key = {key(phrase): phrase for phrase in gold}
    by_key.pop("", None)
    return list(by_key.values())


def is_present(phrase: str, text_key: str, language: str) -> bool:
    """Whether a phrase's stems occur in a text's `stem_key`."""
    gap = LANGUAGES[language].word_separator if language in LANGUAGES else ""
    return f"{gap}{stem_key(language)(phrase)}{gap}" in f"{gap}{text_key}{gap}"


def find_hits(
    predicted: Sequence[str], gold: Sequence[str], matching: str, language: str, vectors: WordVectors | None
) -> list[bool]:
    """For each prediction in turn, whether it matches a gold phrase that no earlier one took."""
    if not predicted:
        return []
    key = _key(matching, language)
    ours = list(map(key, predicted))
    theirs = list(map(key, gold))
    similarity = np.equal.outer(np.array(ours, object), np.array(theirs, object)) * 2.0
    if matching == "fuzzy":
        similarity += cdist(ours, theirs, scorer=Levenshtein.normalized_similarity, score_cutoff=FUZZY_SIMILARITY)
    elif matching == "embedding" and vectors:
        cosines = _embed(predicted, vectors) @ _embed(gold, vectors).T
        similarity += cosines * (cosines >= EMBEDDING_SIMILARITY)
    hits = []
    for row in similarity:
        hits.append(bool(row.max() > 0))
        if hits[-1]:
            similarity[:, row.argmax()] = 0
    return hits


def _key(matching: str, language: str) -> Callable[[str], str]:
    if matching == "exact":
        return lambda text: " ".join(words_of(text))
    return stem_key(language)


def _embed(phrases: Sequence[str], vectors: WordVectors) -> np.ndarray:
    sums = []
    for phrase in phrases:
        words = words_of(phrase) or [phrase]
        sums.append(vectors.unit_vectors(words).sum(axis=0))
    return normalise(np.array(sums))
