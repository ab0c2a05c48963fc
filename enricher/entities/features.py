"""The runs of words that may be a name, and the features by which `span_classifier.py` decides."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from enricher.nlp.document import Document
from enricher.nlp.grammar import Role
from enricher.nlp.lang.en import English
from enricher.nlp.lang.shared import NAME_PARTICLES
from enricher.nlp.vectors import WordVectors
from enricher.nlp.words import ACRONYM, CAPITAL, FUNCTION_WORDS, HAS_DIGIT, HYPHEN, IS_PLURAL, IS_WORD, ZIPF, Kind, Word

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


class SpacyOutput(NamedTuple):
    """What spaCy made of a document."""

    document: Document
    # The start, the end and spaCy's label.
    entities: list[tuple[int, int, str]]
    # The words that it read, and for each a row: its vector in its context, then its vector out of context.
    indices: Sequence[int] = ()
    token_vectors: np.ndarray = np.empty((0, 0), np.float32)


class Entity(NamedTuple):
    # Among the document's words.
    start: int
    end: int
    # How likely it is to belong in each facet. None stands for a name of another kind, such as a product's.
    probabilities: dict[str | None, float]


class NoRecogniser:
    """For a language that is read with no model."""

    def find(self, documents: Sequence[Document]) -> list[list[Entity]]:
        return [[] for _ in documents]


class SpanFeatures(NamedTuple):
    # A row for each word that was read.
    words: np.ndarray
    # A row for each candidate: its start and end among those words, and its own features.
    spans: np.ndarray
    features: np.ndarray


def span_features(output: SpacyOutput, vectors: WordVectors) -> SpanFeatures:
    """A word's row begins with its vector, which knows Canberra for a city where spaCy's coarser one does not."""
    document = output.document
    indices = output.indices
    row_of = {index: row for row, index in enumerate(indices)}
    groups = np.zeros((len(indices), len(_GROUPS) + 2), np.float32)
    found = {}
    for start, end, label in output.entities:
        if label in _GROUP_OF:
            first = row_of[start] + (document.words[start].lower == "the" and end - start > 1)
            last = row_of[end - 1] - (document.words[end - 1].kind == Kind.POSSESSIVE and end - start > 1)
            found[first, last + 1] = _GROUP_OF[label]
            groups[first : last + 1, _GROUP_OF[label]] = groups[first, -2] = groups[last, -1] = 1
    spans = list(_candidates(document, indices, groups.max(axis=1).tolist()))
    lowers = [document.words[index].lower for index in indices]
    rows = np.array([vectors.rows.get(lower.replace(".", "").rpartition("-")[2], -1) for lower in lowers])
    known = vectors.matrix[rows] * (rows >= 0)[:, None]
    words = np.hstack(
        [known, output.token_vectors, groups, _word_features(document, indices, groups)], dtype=np.float32
    )
    return SpanFeatures(words, np.array(spans, np.intp).reshape(-1, 2), _span_features(output, spans, found))


def _candidates(document: Document, indices: Sequence[int], is_found: list[float]) -> Iterator[tuple[int, int]]:
    """Every run that starts and ends with a word that may be part of a name, and has only joining words between."""
    words = [document.words[index] for index in indices]
    roles = document.roles
    may_be_part = [
        word.kind != Kind.PUNCTUATION
        and word.lower != "the"
        and (word.text != word.lower or (word.kind not in FUNCTION_WORDS and (found or roles[index] == Role.NAME)))
        for word, index, found in zip(words, indices, is_found, strict=True)
    ]
    for start, word in enumerate(words):
        if not may_be_part[start] and word.lower not in NAME_PARTICLES:
            continue
        for last in range(start, min(start + LONGEST_NAME, len(words))):
            if may_be_part[last] or words[last].kind == Kind.NUMBER:
                yield start, last + 1
            elif words[last].lower not in _JOINING:
                break


def _word_features(document: Document, indices: Sequence[int], groups: np.ndarray) -> np.ndarray:
    words = [document.words[index] for index in indices]
    written = {word.text for word in document.words}
    distinct = {word.text: word for word in words}
    numbers = {text: number for number, text in enumerate(distinct)}
    number_of = np.array([numbers[word.text] for word in words])
    spelling = np.array([_spelling_features(document, word, written) for word in distinct.values()], np.float32)
    # What spaCy and our tagger took the same word for, all through the document.
    opinions = np.hstack([groups, document.probabilities[indices]])
    totals = np.zeros((len(distinct), opinions.shape[1]), np.float32)
    counts = np.bincount(number_of)[:, None]
    np.add.at(totals, number_of, opinions)
    has_capitals = np.full(counts.shape, document.traits[:, CAPITAL].mean() > _FEW_CAPITALS)
    overall = np.hstack([spelling, totals / counts, np.log(counts.clip(max=6)), has_capitals])
    traits = document.traits[indices]
    in_title = np.array(indices)[:, None] < document.title_length
    return np.hstack(
        [overall[number_of], document.probabilities[indices], traits[:, _TRAITS], traits[:, [ZIPF]] / 4, in_title]
    )


def _spelling_features(document: Document, word: Word, written: set[str]) -> list[bool]:
    text = word.text
    lower = word.lower
    titles = document.lexicon.titles
    features = [
        lower in document.lexicon.inflection.ordinary_words,
        lower in titles or lower.rpartition("-")[2] in titles,
        text != lower and lower in written,
        text in document.written,
        word.kind in FUNCTION_WORDS,
        word.kind == Kind.DOMAIN,
        text[1:] != lower[1:],
        word.zipf == 0,
        len(text) == 1,
    ]
    features += [lower.rstrip(".") in heads for heads in _HEADS]
    features += [lower == neighbour for neighbour in _NEIGHBOURS]
    return features


def _span_features(output: SpacyOutput, spans: list[tuple[int, int]], found: dict[tuple[int, int], int]) -> np.ndarray:
    texts = [output.document.words[index].text for index in output.indices]
    spellings = [tuple(texts[start:end]) for start, end in spans]
    counts = Counter(spellings)
    elsewhere: dict[tuple[str, ...], list[int]] = {}
    for (start, end), group in found.items():
        elsewhere.setdefault(tuple(texts[start:end]), []).append(group)
    shares = {text: np.bincount(own, minlength=len(_GROUPS)) / len(own) for text, own in elsewhere.items()}
    # The first and last words of the longer names, as a surname or a firm's short name repeats them.
    parts = {}
    for text, own in elsewhere.items():
        if len(text) > 1:
            parts[text[0]] = parts[text[-1]] = own[0]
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
