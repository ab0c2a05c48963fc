"""The runs of words that may be a name, and the features by which `name_judge.py` decides."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from enricher.nlp.document import Document
from enricher.nlp.grammar import Role
from enricher.nlp.lang.en import English
from enricher.nlp.lang.shared import NAME_PARTICLES
from enricher.nlp.vectors import WordVectors
from enricher.nlp.words import ACRONYM, CAPITAL, FUNCTION_WORDS, HAS_DIGIT, HYPHEN, IS_PLURAL, IS_WORD, ZIPF, Kind

LONGEST_NAME = 8
# spaCy's labels in groups. The rest are dates and amounts.
_GROUPS = ("PERSON", "ORG", "GPE", "LOC", "FAC", "NORP LANGUAGE", "PRODUCT WORK_OF_ART EVENT LAW")
_GROUP_OF = {label: number for number, labels in enumerate(_GROUPS) for label in labels.split()}
_JOINING = NAME_PARTICLES | {"of", "the", "for", "and", "&", "'s", "'", "on", "upon", "in", "at"}
_NEIGHBOURS = (",", ".", "(", ")", '"', "the", "of", "and", "in", "'s")
_HEADS = list(English.name_heads.values())
# With a smaller share, the writer does not use them for names.
_FEW_CAPITALS = 0.04
_TRAITS = [IS_WORD, CAPITAL, ACRONYM, HAS_DIGIT, HYPHEN, IS_PLURAL]


class Reading(NamedTuple):
    """What spaCy made of a document."""

    document: Document
    # The start, the end and spaCy's label.
    finds: list[tuple[int, int, str]]
    # The words that it read, and for each a row: its vector in its context, then its vector out of context.
    places: Sequence[int] = ()
    meanings: np.ndarray = np.empty((0, 0), np.float32)


class Found(NamedTuple):
    # Among the document's words.
    start: int
    end: int
    # How likely it is to belong in each facet. None stands for a name of another kind, such as a product's.
    chances: dict[str | None, float]


class Evidence(NamedTuple):
    # A row for each word that was read.
    words: np.ndarray
    # A row for each candidate: its start and end among those words, and its own features.
    spans: np.ndarray
    features: np.ndarray


def evidence_of(reading: Reading, vectors: WordVectors) -> Evidence:
    """A word's row begins with its vector, which knows Canberra for a city where spaCy's coarser one does not."""
    document, places = reading.document, reading.places
    row_of = {place: row for row, place in enumerate(places)}
    groups = np.zeros((len(places), len(_GROUPS) + 2), np.float32)
    found = {}
    for start, end, label in reading.finds:
        if label in _GROUP_OF:
            first = row_of[start] + (document.words[start].lower == "the" and end - start > 1)
            last = row_of[end - 1] - (document.words[end - 1].kind == Kind.POSSESSIVE and end - start > 1)
            found[first, last + 1] = _GROUP_OF[label]
            groups[first : last + 1, _GROUP_OF[label]] = groups[first, -2] = groups[last, -1] = 1
    spans = list(_candidates(document, places, groups.max(axis=1).tolist()))
    lowers = [document.words[place].lower for place in places]
    rows = np.array([vectors.rows.get(lower.replace(".", "").rpartition("-")[2], -1) for lower in lowers])
    known = vectors.matrix[rows] * (rows >= 0)[:, None]
    words = np.hstack([known, reading.meanings, groups, _word_features(document, places, groups)], dtype=np.float32)
    return Evidence(words, np.array(spans, np.intp).reshape(-1, 2), _span_features(reading, spans, found))


def _candidates(document: Document, places: Sequence[int], is_found: list[float]) -> Iterator[tuple[int, int]]:
    """Every run that starts and ends with a word that may be part of a name, and has only joining words between."""
    words, roles = [document.words[place] for place in places], document.roles
    may_be_part = [
        word.kind != Kind.PUNCTUATION
        and word.lower != "the"
        and (word.text != word.lower or (word.kind not in FUNCTION_WORDS and (found or roles[place] == Role.NAME)))
        for word, place, found in zip(words, places, is_found, strict=True)
    ]
    for start, word in enumerate(words):
        if not may_be_part[start] and word.lower not in NAME_PARTICLES:
            continue
        for last in range(start, min(start + LONGEST_NAME, len(words))):
            if may_be_part[last] or words[last].kind == Kind.NUMBER:
                yield start, last + 1
            elif words[last].lower not in _JOINING:
                break


def _word_features(document: Document, places: Sequence[int], groups: np.ndarray) -> np.ndarray:
    words, titles = [document.words[place] for place in places], document.lexicon.titles
    ordinary, written = document.lexicon.inflection.ordinary_words, {word.text for word in document.words}
    distinct = {word.text: word for word in words}
    numbers = {text: number for number, text in enumerate(distinct)}
    number_of = np.array([numbers[word.text] for word in words])
    spelling = np.array(
        [
            [
                word.lower in ordinary,
                word.lower in titles or word.lower.rpartition("-")[2] in titles,
                text != word.lower and word.lower in written,
                text in document.written,
                word.kind in FUNCTION_WORDS,
                word.kind == Kind.DOMAIN,
                text[1:] != word.lower[1:],
                word.zipf == 0,
                len(text) == 1,
                *[word.lower.rstrip(".") in heads for heads in _HEADS],
                *[word.lower == neighbour for neighbour in _NEIGHBOURS],
            ]
            for text, word in distinct.items()
        ],
        np.float32,
    )
    # What spaCy and our tagger took the same word for, all through the document.
    opinions = np.hstack([groups, document.probabilities[places]])
    totals, counts = np.zeros((len(distinct), opinions.shape[1]), np.float32), np.bincount(number_of)[:, None]
    np.add.at(totals, number_of, opinions)
    has_capitals = np.full(counts.shape, document.traits[:, CAPITAL].mean() > _FEW_CAPITALS)
    overall = np.hstack([spelling, totals / counts, np.log(counts.clip(max=6)), has_capitals])
    traits, in_title = document.traits[places], np.array(places)[:, None] < document.title_length
    return np.hstack(
        [overall[number_of], document.probabilities[places], traits[:, _TRAITS], traits[:, [ZIPF]] / 4, in_title]
    )


def _span_features(reading: Reading, spans: list[tuple[int, int]], found: dict[tuple[int, int], int]) -> np.ndarray:
    texts = [reading.document.words[place].text for place in reading.places]
    spellings = [tuple(texts[start:end]) for start, end in spans]
    counts = Counter(spellings)
    elsewhere: dict[tuple[str, ...], list[int]] = {}
    for (start, end), group in found.items():
        elsewhere.setdefault(tuple(texts[start:end]), []).append(group)
    shares = {text: np.bincount(own, minlength=len(_GROUPS)) / len(own) for text, own in elsewhere.items()}
    # The first and last words of the longer names, as a surname or a firm's short name repeats them.
    parts = {text[at]: own[0] for text, own in elsewhere.items() if len(text) > 1 for at in (0, -1)}
    features = np.zeros((len(spans), 4, len(_GROUPS)), np.float32)
    for row, (span, spelling) in enumerate(zip(spans, spellings, strict=True)):
        if span in found:
            features[row, 0, found[span]] = 1
        if spelling in shares:
            features[row, 1] = shares[spelling]
        if len(spelling) == 1 and spelling[0] in parts:
            features[row, 2, parts[spelling[0]]] = 1
        features[row, 3, min(len(spelling), 5) - 1] = 1
        features[row, 3, 5:] = counts[spelling] > 1, "and" in spelling
    return features.reshape(len(spans), 4 * len(_GROUPS))
