"""Named entity recognition: find people, organisations and places with the recogniser of a spaCy model."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from enricher import models
from enricher.entities.fast_ner import FastNer
from enricher.entities.ner import Ner
from enricher.entities.passages import Entity, Passage
from enricher.entities.postprocessing import postprocess, rule_based_entities
from enricher.entities.span_classifier import fitted_classifier
from enricher.nlp.document import Document
from enricher.nlp.grammar import Role
from enricher.nlp.languages import get_language
from enricher.nlp.vectors import WordVectors
from enricher.nlp.words import CAPITAL, LETTERS

# A long text names those that matter early.
_MOST_WORDS = 20_000


class Recogniser:
    def __init__(self, ner: Ner, vectors: WordVectors | None = None) -> None:
        """Our own network has the last word if `vectors` are given. Both must then be the built-in English ones."""
        self.ner = ner
        self.vectors = vectors

    def find(self, documents: Sequence[Document]) -> list[list[Entity]]:
        passages = self.read(documents)
        if self.vectors is None:
            found = [list(rule_based_entities(passage)) for passage in passages]
        else:
            names = fitted_classifier(self.vectors).names(passages, self.vectors)
            found = [list(postprocess(one.document, own)) for one, own in zip(passages, names, strict=True)]
        by_document = dict(zip([passage.document for passage in passages], found, strict=True))
        return [by_document.get(document, []) for document in documents]

    def read(self, documents: Sequence[Document]) -> list[Passage]:
        """A passage for each document that may hold a name."""
        kept = []
        texts = []
        for document in documents:
            indices = _sentences_with_names(document)
            if len(indices):
                words = list(map(document.words.__getitem__, indices.tolist()))
                kept.append((document, indices, words))
                texts.append(words)
        return [Passage(*own, output) for own, output in zip(kept, self.ner.read(texts), strict=True)]


class NoRecogniser:
    """For a language that is read with no model."""

    def find(self, documents: Sequence[Document]) -> list[list[Entity]]:
        return [[] for _ in documents]


def _sentences_with_names(document: Document) -> np.ndarray:
    """The indices of their words. A sentence needs a name by our own tagger, or a capital inside it."""
    sentence_of = document.sentence_of
    is_sign = (document.traits[:, CAPITAL] > 0) & (document.traits[:, LETTERS] > 1)
    is_sign[0] = False
    is_sign[1:] &= sentence_of[1:] == sentence_of[:-1]
    is_sign |= np.frombuffer(document.roles.encode(), np.uint8) == ord(Role.NAME)
    has_sign = np.bincount(sentence_of, is_sign) > 0
    return has_sign[sentence_of[:_MOST_WORDS]].nonzero()[0]


@cache
def open_recogniser(code: str, spacy_model: str | None) -> Recogniser:
    if spacy_model:
        # Imported here, since it loads spaCy.
        from enricher.entities.spacy_ner import SpacyNer

        return Recogniser(SpacyNer(spacy_model))
    vectors = models.open_model_vectors(models.install(code)) if get_language(code).has_span_classifier else None
    return Recogniser(FastNer(models.convert_recogniser(code)), vectors)
