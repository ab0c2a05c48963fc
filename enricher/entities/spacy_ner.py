"""Named entities by spaCy itself: for a pipeline of the user's own, and as the reference for the fast recogniser."""

import threading
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import spacy
from spacy.tokens import Doc

from enricher.entities.ner import NerOutput, among_words, is_one_token
from enricher.errors import ConfigurationError
from enricher.nlp.languages import get_language
from enricher.nlp.words import Word

_CACHED_SPLITS = 10_000


class SpacyNer:
    def __init__(self, source: str | Path) -> None:
        self._pipeline = spacy.load(source, exclude=["parser", "lemmatizer", "senter"])
        if not self._pipeline.has_pipe("ner"):
            raise ConfigurationError(f"The spaCy pipeline {str(source)!r} cannot find names. Leave out --names.")
        needed = ["ner"]
        for name, component in self._pipeline.pipeline:
            if "ner" in getattr(component, "listening_components", ()):
                needed.append(name)
        self._pipeline.select_pipes(enable=needed)
        self._is_segmented = not get_language(self._pipeline.lang or "").word_separator
        self._tokens_of = lru_cache(_CACHED_SPLITS)(self._split)
        self._lock = threading.Lock()

    def read(self, passages: Sequence[Sequence[Word]]) -> list[NerOutput]:
        outputs = []
        # Within the zone, spaCy forgets each new word again.
        with self._lock, self._pipeline.memory_zone():
            for text, bounds in self._pipeline.pipe(map(self._tokenised, passages), as_tuples=True):
                entities = [(name.start, name.end, name.label_) for name in text.ents]
                outputs.append(NerOutput(among_words(entities, bounds)))
        return outputs

    def _tokenised(self, words: Sequence[Word]) -> tuple[Doc, list[int]]:
        """With each word's first token, and then the end."""
        tokens: list[str] = []
        spaces: list[bool] = []
        bounds = [0]
        for word in words:
            own = self._tokens_of(word.text)
            tokens += own
            spaces += [False] * (len(own) - 1)
            spaces.append(word.space)
            bounds.append(len(tokens))
        return Doc(self._pipeline.vocab, tokens, spaces), bounds

    def _split(self, text: str) -> list[str]:
        """spaCy's tokeniser takes as long as its network, so it gets only the words that it might split."""
        if self._is_segmented or is_one_token(text):
            return [text]
        return [token.text for token in self._pipeline.tokenizer(text)]
