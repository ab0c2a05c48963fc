"""Find people, organisations and places with spaCy's recogniser."""

import threading
from collections.abc import Iterator, Sequence
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

import spacy

from enricher.errors import ConfigurationError
from enricher.text.document import Document
from enricher.text.grammar import Role
from enricher.text.words import CAPITAL

_FACETS = {
    **dict.fromkeys(["PERSON", "PER"], "people"),
    "ORG": "organisations",
    **dict.fromkeys(["GPE", "LOC", "FAC"], "places"),
}
# The recogniser is slow, and a long text names those that matter early.
_MOST_WORDS = 20_000


class Found(NamedTuple):
    # Among the document's words.
    start: int
    end: int
    # None for a name of another kind, such as a product's.
    facet: str | None


class Recogniser:
    def __init__(self, source: str | Path) -> None:
        self._pipeline = spacy.load(source, exclude=["parser", "lemmatizer", "senter"])
        if not self._pipeline.has_pipe("ner"):
            raise ConfigurationError(f"The spaCy pipeline {str(source)!r} cannot find names. Leave out --names.")
        listened_to = [
            name for name, part in self._pipeline.pipeline if "ner" in getattr(part, "listening_components", ())
        ]
        self._pipeline.select_pipes(enable=["ner", *listened_to])
        self._lock = threading.Lock()

    def find(self, documents: Sequence[Document]) -> list[list[Found]]:
        passages = [_Passage(document) for document in documents]
        # Within the zone, spaCy forgets each new word again.
        with self._lock, self._pipeline.memory_zone():
            read = self._pipeline.pipe(passage.text for passage in passages)
            spans = [[(name.start_char, name.end_char, name.label_) for name in text.ents] for text in read]
        return [
            [
                Found(one.starts[at], one.ends[to], _FACETS.get(kind))
                for at, to, kind in own
                if at in one.starts and to in one.ends
            ]
            for one, own in zip(passages, spans, strict=True)
        ]


class _Passage:
    """The sentences of a document that may hold a name, and which word starts or ends at which of their characters."""

    def __init__(self, document: Document) -> None:
        places = [place for start, end in _sentences_with_names(document) for place in range(start, end)]
        words = [document.words[place] for place in places]
        # A word that ends its block has a space after it, though the full stop that we added should not.
        spaces = [word.space and after.text != "." for word, after in zip(words, [*words[1:], *words[:1]], strict=True)]
        pieces = [word.text + " " * space for word, space in zip(words, spaces, strict=True)]
        offsets = [0, *accumulate(map(len, pieces))]
        self.text = "".join(pieces).rstrip()
        self.starts = dict(zip(offsets, places, strict=False))
        self.ends = {
            offset + len(word.text): place + 1 for offset, word, place in zip(offsets, words, places, strict=False)
        }


def _sentences_with_names(document: Document) -> Iterator[tuple[int, int]]:
    """Most of the time is saved here: a sentence needs a name by our own tagger, or a capital inside it."""
    roles, capitals = document.roles, document.traits[:, CAPITAL]
    ends = document.sentence_of.searchsorted(range(1, document.sentence_of[-1] + 2)).tolist()
    for start, end in zip([0, *ends], ends, strict=False):
        inner = (document.words[start + 1 + at].text for at in capitals[start + 1 : end].nonzero()[0])
        if start < _MOST_WORDS and (Role.NAME in roles[start:end] or any(len(text) > 1 for text in inner)):
            yield start, min(end, start + _MOST_WORDS)
