"""Find people, organisations and places with spaCy's recogniser."""

import threading
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import accumulate, chain
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import spacy
from spacy.tokens import Doc
from thinc.api import Model

from enricher import models
from enricher.entities.features import Entity, SpacyOutput
from enricher.entities.postprocessing import postprocess, rule_based_entities
from enricher.entities.span_classifier import fitted_classifier
from enricher.errors import ConfigurationError
from enricher.nlp.document import Document
from enricher.nlp.grammar import Role
from enricher.nlp.languages import get_language
from enricher.nlp.vectors import WordVectors
from enricher.nlp.words import CAPITAL

# The recogniser is slow, and a long text names those that matter early.
_MOST_WORDS = 20_000
_CACHED_SPLITS = 10_000


class Recogniser:
    def __init__(self, source: str | Path, vectors: WordVectors | None = None) -> None:
        """Our own network has the last word if `vectors` are given. Both must then be the built-in English ones."""
        self._pipeline = spacy.load(source, exclude=["parser", "lemmatizer", "senter"])
        if not self._pipeline.has_pipe("ner"):
            raise ConfigurationError(f"The spaCy pipeline {str(source)!r} cannot find names. Leave out --names.")
        listened_to = [
            name for name, part in self._pipeline.pipeline if "ner" in getattr(part, "listening_components", ())
        ]
        self._pipeline.select_pipes(enable=["ner", *listened_to])
        self.vectors = vectors
        if vectors:
            _keep_contexts(self._pipeline.get_pipe("ner"))
        self._split = lru_cache(_CACHED_SPLITS)(lambda text: [token.text for token in self._pipeline.tokenizer(text)])
        self._lock = threading.Lock()

    def find(self, documents: Sequence[Document]) -> list[list[Entity]]:
        outputs = self.read(documents)
        if self.vectors is None:
            return [list(rule_based_entities(output)) for output in outputs]
        classifier = fitted_classifier(self.vectors)
        return [list(postprocess(output.document, classifier.names(output, self.vectors))) for output in outputs]

    def read(self, documents: Sequence[Document]) -> list[SpacyOutput]:
        # Within the zone, spaCy forgets each new word again.
        with self._lock, self._pipeline.memory_zone():
            passages = [self._passage(document) for document in documents]
            texts = self._pipeline.pipe(passage.text for passage in passages)
            return [self._output(passage, text) for passage, text in zip(passages, texts, strict=True)]

    def _passage(self, document: Document) -> "_Passage":
        """spaCy's tokeniser takes as long as its network, so it gets only the words that it might split."""
        indices = list[int]()
        for start, end in _sentences_with_names(document):
            indices.extend(range(start, end))
        words = [document.words[index] for index in indices]
        is_segmented = not document.language.word_separator
        # From Thai on, a run of letters may be several words.
        splits = [
            [word.text] if is_segmented or (word.text.isalpha() and word.text < "\u0e00") else self._split(word.text)
            for word in words
        ]
        bounds = [0, *accumulate(map(len, splits))]
        spaces = [False] * bounds[-1]
        for word, end in zip(words, bounds[1:], strict=True):
            spaces[end - 1] = word.space
        text = Doc(self._pipeline.vocab, list(chain.from_iterable(splits)), spaces)
        return _Passage(document, indices, bounds, text)

    def _output(self, passage: "_Passage", text: Doc) -> SpacyOutput:
        document, indices, bounds, _ = passage
        word_at = {token: word for word, token in enumerate(bounds)}
        entities = [
            (indices[word_at[name.start]], indices[word_at[name.end] - 1] + 1, name.label_)
            for name in text.ents
            if name.start in word_at and name.end in word_at
        ]
        if not self.vectors or not indices:
            return SpacyOutput(document, entities)
        vectors = self._pipeline.vocab.vectors
        rows = vectors.find(keys=text.to_array("ORTH").tolist())
        tokens = np.hstack([text.tensor, vectors.data[rows] * (rows >= 0)[:, None]])
        token_vectors = np.add.reduceat(tokens, bounds[:-1]) / np.diff(bounds).astype(np.float32)[:, None]
        return SpacyOutput(document, entities, indices, token_vectors)


class _Passage(NamedTuple):
    """The sentences of a document that may hold a name."""

    document: Document
    # Each word's index in the document, and its first token in the text.
    indices: list[int]
    bounds: list[int]
    text: Doc


def _keep_contexts(recogniser: Any) -> None:
    """Have it leave in `Doc.tensor` what its network made of each token in its context."""

    def forward(model: Model, texts: list[Doc], is_train: bool) -> Any:
        contexts, backward = model.layers[0](texts, is_train)
        for text, context in zip(texts, contexts, strict=True):
            text.tensor = context
        return contexts, backward

    layers = recogniser.model.get_ref("tok2vec").layers
    layers[0] = Model("keep_contexts", forward, layers=[layers[0]])


def _sentences_with_names(document: Document) -> Iterator[tuple[int, int]]:
    """Most of the time is saved here: a sentence needs a name by our own tagger, or a capital inside it."""
    roles = document.roles
    capitals = document.traits[:, CAPITAL]
    ends = document.sentence_of.searchsorted(range(1, document.sentence_of[-1] + 2)).tolist()
    for start, end in zip([0, *ends], ends, strict=False):
        inner = (document.words[start + 1 + position].text for position in capitals[start + 1 : end].nonzero()[0])
        if start < _MOST_WORDS and (Role.NAME in roles[start:end] or any(len(text) > 1 for text in inner)):
            yield start, min(end, start + _MOST_WORDS)


@cache
def open_recogniser(code: str, spacy_model: str | None) -> Recogniser:
    if spacy_model:
        return Recogniser(spacy_model)
    vectors = WordVectors.of_model(models.install(code)) if get_language(code).has_span_classifier else None
    return Recogniser(models.install_recogniser(code), vectors)
