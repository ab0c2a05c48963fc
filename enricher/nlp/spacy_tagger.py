"""Tagging by spaCy itself: for a pipeline of the user's own, and as the reference for the fast tagger."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import spacy
from spacy.tokens import Doc

from enricher.errors import ConfigurationError
from enricher.nlp.languages import get_language
from enricher.nlp.tags import TAG_NAMES, Tag
from enricher.nlp.words import Word

_UNIVERSAL = {
    Tag.NOUN: "NOUN",
    Tag.NAME: "PROPN X",
    Tag.ADJECTIVE: "ADJ",
    Tag.VERB: "VERB",
    Tag.ADVERB: "ADV",
    Tag.NUMBER: "NUM",
    Tag.PREPOSITION: "ADP",
    Tag.ARTICLE: "DET",
    Tag.PUNCTUATION: "PUNCT SYM SPACE",
}
_WINDOW = 5000


def tag_of(label: str, code: str) -> int:
    """Read a treebank's tag, or a morphologizer's label such as `POS=VERB|VerbForm=Part`."""
    if "POS=" not in label:
        default = Tag.OTHER if label[0].isalpha() else Tag.PUNCTUATION
        return _look_up(label, get_language(code).treebank_tags, default)
    features = dict(feature.split("=") for feature in label.split("|") if feature)
    if features["POS"] == "VERB" and features.get("VerbForm") == "Part":
        return Tag.GERUND if features.get("Tense") == "Pres" else Tag.PARTICIPLE
    return _look_up(features["POS"], _UNIVERSAL, Tag.OTHER)


def _look_up(label: str, tagset: Mapping[int, str], default: int) -> int:
    for tag, labels in tagset.items():
        if label in labels.split():
            return tag
    return default


def load_pipeline(name: str | Path) -> spacy.Language:
    try:
        return spacy.load(name, exclude=["parser", "ner", "lemmatizer", "senter"])
    except (OSError, ValueError) as error:
        raise ConfigurationError(
            f"Cannot load the spaCy pipeline {str(name)!r}. Give an installed package's name or a model's folder."
        ) from error


class SpacyTagger:
    def __init__(self, name: str | Path) -> None:
        self.pipeline = load_pipeline(name)
        if not {"tagger", "morphologizer"} & set(self.pipeline.pipe_names):
            raise ConfigurationError(f"The spaCy pipeline {str(name)!r} has no tagger. Choose one that has.")

    def embed(self, forms: Sequence[str], spaces: Sequence[bool]) -> list[bytes]:
        return [form.encode() for form in forms]

    def tag(self, words: Sequence[Word]) -> np.ndarray:
        code = self.pipeline.lang or ""
        classes: list[int] = []
        for start in range(0, len(words), _WINDOW):
            window = words[start : start + _WINDOW]
            forms = [word.embedding.decode() for word in window]
            spaces = [word.space for word in window]
            with self.pipeline.memory_zone():
                for token in self.pipeline(Doc(self.pipeline.vocab, forms, spaces)):
                    uses_treebank = token.tag_ and get_language(code).treebank_tags
                    label = token.tag_ if uses_treebank else f"POS={token.pos_}|{token.morph}"
                    classes.append(tag_of(label, code))
        return np.eye(len(TAG_NAMES), dtype=np.float32)[classes]
