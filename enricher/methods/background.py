"""Read what a profile knows of a collection's words, neighbourhoods and topics. `extraction/method_parts.py` learns it.

A document in a language that the profile never met gets an empty answer, and is ranked by its own text alone.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import numpy as np

from enricher.methods.terms import Terms
from enricher.nlp.document import Document
from enricher.profile.profile import Profile

_NEAREST_NEIGHBOURHOODS = 3
_INFERENCE_STEPS = 20


def collection_size(document: Document) -> int:
    return document.profile.languages.get(document.language.code, 0) if document.profile else 0


def inverse_frequency(document: Document, document_frequency: np.ndarray | int) -> np.ndarray:
    """The IDF of what so many documents hold. It is smoothed to stay above 0, even with no collection."""
    return np.log2((collection_size(document) + 2) / (document_frequency + 1))


def word_idf(document: Document, terms: Terms) -> np.ndarray:
    """A word that the profile left out is taken to be in one document."""
    known = _part(document, "words").get("documents", {})
    document_frequency = [known.get(stem, _rare(document)) for stem in terms.stems]
    return inverse_frequency(document, np.array(document_frequency))


def compound_idf(document: Document) -> float:
    return float(inverse_frequency(document, _rare(document)))


def word_probabilities(document: Document, terms: Terms) -> np.ndarray:
    """Each term's share of the words of the collection and this document together."""
    words = _part(document, "words")
    seen = np.array([words.get("occurrences", {}).get(stem, 0) for stem in terms.stems])
    return (seen + terms.counts) / (words.get("total", 0) + len(document.words))


def neighbours_cooccurrences(document: Document, terms: Terms) -> Iterator[tuple[int, int, float]]:
    """Pairs of these terms, with their mean count in a near neighbourhood times its cosine with the document."""
    part = _part(document, "neighbours")
    if not part:
        return
    weights = terms.counts * np.array([part["idf"].get(stem, 0) for stem in terms.stems])
    weights = weights / (np.linalg.norm(weights) or 1)
    holding = _neighbourhoods_by_word(document.profile, document.language.code)
    cosines: dict[int, float] = defaultdict(float)
    for stem, weight in zip(terms.stems, weights.tolist(), strict=True):
        for neighbourhood, theirs in holding.get(stem, ()):
            cosines[neighbourhood] += weight * theirs
    numbers = {stem: number for number, stem in enumerate(terms.stems)}
    for neighbourhood, cosine in Counter(cosines).most_common(_NEAREST_NEIGHBOURHOODS):
        for one, other, count in part["neighbourhoods"][neighbourhood]["pairs"]:
            if one in numbers and other in numbers:
                yield numbers[one], numbers[other], cosine * count


def topics_of(document: Document, terms: Terms) -> tuple[np.ndarray, np.ndarray]:
    """P(word | topic) with a row for each term, of zeros if it is unknown, and P(topic | document)."""
    rows = _part(document, "topics")
    if not rows or document.profile is None:
        return np.zeros((len(terms), 1)), np.ones(1)
    found = np.array([rows.get(stem, -1) for stem in terms.stems], np.intp)
    given_topic = np.exp(document.profile.part(f"{document.language.code}/topics.npy")[found].astype(np.float64))
    given_topic[found < 0] = 0
    # By EM from an even start, since gensim's inference starts at random and would vary from call to call.
    mixture = np.full(given_topic.shape[1], 1 / given_topic.shape[1])
    counts = terms.counts
    for _ in range(_INFERENCE_STEPS):
        mixture = mixture * ((counts / (given_topic @ mixture + 1e-30)) @ given_topic) + 1 / len(mixture)
        mixture /= mixture.sum()
    return given_topic, mixture


def _rare(document: Document) -> int:
    return min(collection_size(document), 1)


def _part(document: Document, name: str) -> dict[str, Any]:
    if document.profile is None:
        return {}
    return document.profile.part(f"{document.language.code}/{name}.json") or {}


@lru_cache(maxsize=8)
def _neighbourhoods_by_word(profile: Profile, language: str) -> dict[str, list[tuple[int, float]]]:
    holding = defaultdict(list)
    for number, neighbourhood in enumerate(profile.part(f"{language}/neighbours.json")["neighbourhoods"]):
        for stem, weight in neighbourhood["centre"].items():
            holding[stem].append((number, weight))
    return dict(holding)
