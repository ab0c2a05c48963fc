"""The runs of words that may be a name, and the features by which `span_classifier.py` decides."""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from enricher.entities.passages import Passage
from enricher.nlp.grammar import Role
from enricher.nlp.lang.en import English
from enricher.nlp.lang.shared import NAME_PARTICLES
from enricher.nlp.lexicon import Lexicon
from enricher.nlp.vectors import WordVectors
from enricher.nlp.words import ACRONYM, CAPITAL, FUNCTION_WORDS, HAS_DIGIT, HYPHEN, IS_PLURAL, IS_WORD, ZIPF, Kind

LONGEST_NAME = 8
# spaCy's labels in groups. The rest are dates and amounts.
_GROUPS = ("PERSON", "ORG", "GPE", "LOC", "FAC", "NORP LANGUAGE", "PRODUCT WORK_OF_ART EVENT LAW")
_GROUP_OF: dict[str, int] = {}
for _number, _labels in enumerate(_GROUPS):
    _GROUP_OF.update(dict.fromkeys(_labels.split(), _number))
_JOINING = NAME_PARTICLES | {"of", "the", "for", "and", "&", "'s", "'", "on", "upon", "in", "at"}
_NEIGHBOURS = (",", ".", "(", ")", '"', "the", "of", "and", "in", "'s")
_HEADS = list(English.name_heads.values())
# With a smaller share, the writer does not use them for names.
_FEW_CAPITALS = 0.04
_TRAITS = [IS_WORD, CAPITAL, ACRONYM, HAS_DIGIT, HYPHEN, IS_PLURAL]
_EDGE_SIDES = np.array([0, 0, 0, 1, 1, 1])
_EDGE_OFFSETS = np.array([-2, -1, 0, -1, 0, 1])


class SpanFeatures(NamedTuple):
    # For each word in or near a candidate: its index in the document, and its features.
    indices: np.ndarray
    words: np.ndarray
    # A row for each candidate: its start and end among those words, and its own features.
    spans: np.ndarray
    features: np.ndarray


def edges_of(spans: np.ndarray) -> np.ndarray:
    """Two words before, the first and last, and two after. Past either end of the text, they wrap around."""
    return spans[:, _EDGE_SIDES] + _EDGE_OFFSETS


def span_features(passage: Passage, vectors: WordVectors) -> SpanFeatures | None:
    """None if the passage has no candidate."""
    found, groups = _found_by_spacy(passage)
    candidates = list(_candidates(passage, groups.max(axis=1).tolist()))
    if not candidates:
        return None
    spans = np.array(candidates, np.intp)
    is_read = np.zeros(len(passage.words), bool)
    is_read[edges_of(spans) % len(is_read)] = True
    for start, end in candidates:
        if end - start > 2:
            is_read[start:end] = True
    read = is_read.nonzero()[0]
    return SpanFeatures(
        indices=passage.indices[read],
        words=_word_features(passage, read, groups, vectors),
        spans=read.searchsorted(spans),
        features=_span_features(passage, candidates, found),
    )


def _found_by_spacy(passage: Passage) -> tuple[dict[tuple[int, int], int], np.ndarray]:
    """The group of each of its entities. And for each word, its group, and whether it begins and ends an entity."""
    words = passage.words
    found = {}
    groups = np.zeros((len(words), len(_GROUPS) + 2), np.float32)
    for start, end, label in passage.output.entities:
        if label not in _GROUP_OF:
            continue
        first = start + (words[start].lower == "the" and end - start > 1)
        last = end - 1 - (words[end - 1].kind == Kind.POSSESSIVE and end - start > 1)
        found[first, last + 1] = _GROUP_OF[label]
        groups[first : last + 1, _GROUP_OF[label]] = groups[first, -2] = groups[last, -1] = 1
    return found, groups


def _candidates(passage: Passage, is_found: list[float]) -> Iterator[tuple[int, int]]:
    """Every run that starts and ends with a word that may be part of a name, and has only joining words between."""
    words = passage.words
    roles = passage.document.roles
    parts = set()
    starts = []
    for position, (word, index) in enumerate(zip(words, passage.indices.tolist(), strict=True)):
        is_tagged = (is_found[position] or roles[index] == Role.NAME) and word.kind not in FUNCTION_WORDS
        if (is_tagged or word.text != word.lower) and word.kind != Kind.PUNCTUATION and word.lower != "the":
            parts.add(position)
            starts.append(position)
        elif word.lower in NAME_PARTICLES:
            starts.append(position)
    for start in starts:
        for last in range(start, min(start + LONGEST_NAME, len(words))):
            if last in parts or words[last].kind == Kind.NUMBER:
                yield start, last + 1
            elif words[last].lower not in _JOINING:
                break


def _word_features(passage: Passage, read: np.ndarray, groups: np.ndarray, vectors: WordVectors) -> np.ndarray:
    """A word's row begins with its vector, which knows Canberra for a city where spaCy's coarser one does not."""
    document = passage.document
    indices = passage.indices[read]
    words = list(map(passage.words.__getitem__, read.tolist()))
    described = [_describe(document.lexicon, vectors, word.text, word.kind, word.zipf) for word in words]
    rows, spellings = zip(*described, strict=True)
    own_vectors = vectors.matrix.take(rows, axis=0)
    own_vectors[np.array(rows) < 0] = 0
    spelling = np.frombuffer(b"".join(spellings), bool).reshape(len(words), -1)
    written = {word.text for word in document.words}
    traits = document.traits[indices]
    of_document = [
        [word.text != word.lower and word.lower in written for word in words],
        [word.text in document.written for word in words],
    ]
    has_capitals = document.traits[:, CAPITAL].sum() > _FEW_CAPITALS * len(document.words)
    assert passage.output.vectors_of
    columns = [
        own_vectors,
        passage.output.vectors_of(read),
        groups[read],
        spelling[:, :2],
        np.array(of_document).T,
        spelling[:, 2:],
        *_opinions(passage, read, groups),
        np.full((len(words), 1), has_capitals),
        document.probabilities[indices],
        traits[:, _TRAITS],
        traits[:, ZIPF, None] / 4,
        indices[:, None] < document.title_length,
    ]
    return np.concatenate(columns, axis=1, dtype=np.float32)


def _opinions(passage: Passage, read: np.ndarray, groups: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """What spaCy and our tagger took the same word for all through the passage, and the log of its count."""
    texts = [word.text for word in passage.words]
    # Equal words are numbered by the position of the last.
    numbers = dict(zip(texts, range(len(texts)), strict=True))
    number_of = np.fromiter(map(numbers.__getitem__, texts), np.intp, len(texts))
    opinions = np.concatenate([groups, passage.document.probabilities[passage.indices]], axis=1)
    cells = number_of[:, None] * opinions.shape[1] + np.arange(opinions.shape[1])
    totals = np.bincount(cells.ravel(), opinions.ravel()).reshape(opinions.shape)
    counts = np.bincount(number_of)[number_of[read], None]
    return totals[number_of[read]] / counts, np.log(np.minimum(counts, 6))


@lru_cache(maxsize=20_000)
def _describe(lexicon: Lexicon, vectors: WordVectors, text: str, kind: int, zipf: float) -> tuple[int, bytes]:
    """A word's row among the vectors, or -1, and a byte for each feature of its spelling."""
    lower = text.lower()
    features = [
        lower in lexicon.inflection.ordinary_words,
        lower in lexicon.titles or lower.rpartition("-")[2] in lexicon.titles,
        kind in FUNCTION_WORDS,
        kind == Kind.DOMAIN,
        text[1:] != lower[1:],
        zipf == 0,
        len(text) == 1,
    ]
    features += [lower.rstrip(".") in heads for heads in _HEADS]
    features += map(lower.__eq__, _NEIGHBOURS)
    return vectors.rows.get(lower.replace(".", "").rpartition("-")[2], -1), bytes(features)


def _span_features(passage: Passage, spans: list[tuple[int, int]], found: dict[tuple[int, int], int]) -> np.ndarray:
    texts = tuple([word.text for word in passage.words])
    spellings = [texts[start:end] for start, end in spans]
    counts = Counter(spellings)
    elsewhere: dict[tuple[str, ...], list[int]] = {}
    for (start, end), group in found.items():
        elsewhere.setdefault(texts[start:end], []).append(group)
    # The first and last words of the longer names, as a surname or a firm's short name repeats them.
    parts = {}
    shares = {}
    for spelling, own in elsewhere.items():
        shares[spelling] = {group: own.count(group) / len(own) for group in set(own)}
        if len(spelling) > 1:
            parts[spelling[:1]] = parts[spelling[-1:]] = own[0]
    features = np.zeros((len(spans), 4, len(_GROUPS)), np.float32)
    for row, (span, spelling) in enumerate(zip(spans, spellings, strict=True)):
        if span in found:
            features[row, 0, found[span]] = 1
        if spelling in shares:
            for group, share in shares[spelling].items():
                features[row, 1, group] = share
        if spelling in parts:
            features[row, 2, parts[spelling]] = 1
        features[row, 3, min(len(spelling), 5) - 1] = 1
        if counts[spelling] > 1:
            features[row, 3, 5] = 1
        if "and" in spelling:
            features[row, 3, 6] = 1
    return features.reshape(len(spans), 4 * len(_GROUPS))
