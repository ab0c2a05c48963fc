"""Tagging by spaCy itself: for a pipeline of the user's own, and as the reference for the fast tagger."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import spacy
from spacy.tokens import Doc

from enricher.errors import ConfigurationError
from enricher.text.tagger import CLASSES
from enricher.text.words import Word

_UNIVERSAL = {
    **{"NOUN": "N", "PROPN": "P", "X": "P", "ADJ": "A", "VERB": "V", "ADV": "R", "NUM": "#", "ADP": "I", "DET": "T"},
    **{"PUNCT": ".", "SYM": ".", "SPACE": "."},
}
_TREEBANK = {
    "en": "N:NN,NNS P:NNP,NNPS,FW A:JJ,JJR,JJS,AFX G:VBG D:VBN V:VB,VBD,VBP,VBZ R:RB,RBR,RBS #:CD I:IN,TO T:DT",
    "zh": "N:NN P:NR,FW A:JJ,VA V:VV R:AD #:CD,OD I:P T:DT .:PU",
}
_WINDOW = 5000


def word_class(label: str, language: str) -> str:
    """Map a treebank tag, or a morphologizer's label such as `POS=VERB|VerbForm=Part`, to one of `CLASSES`."""
    if "POS=" not in label:
        groups = (group.split(":") for group in _TREEBANK[language].split())
        other = "O" if label[0].isalpha() and label != "HYPH" else "."
        return next((letter for letter, tags in groups if label in tags.split(",")), other)
    features = dict(feature.split("=") for feature in label.split("|") if feature)
    if features["POS"] == "VERB" and features.get("VerbForm") == "Part":
        return "G" if features.get("Tense") == "Pres" else "D"
    return _UNIVERSAL.get(features["POS"], "O")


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
        classes: list[int] = []
        for start in range(0, len(words), _WINDOW):
            window = words[start : start + _WINDOW]
            forms, spaces = [word.embedding.decode() for word in window], [word.space for word in window]
            with self.pipeline.memory_zone():
                for token in self.pipeline(Doc(self.pipeline.vocab, forms, spaces)):
                    uses_treebank = token.tag_ and self.pipeline.lang in _TREEBANK
                    label = token.tag_ if uses_treebank else f"POS={token.pos_}|{token.morph}"
                    classes.append(CLASSES.index(word_class(label, self.pipeline.lang or "")))
        return np.eye(len(CLASSES), dtype=np.float32)[classes]
