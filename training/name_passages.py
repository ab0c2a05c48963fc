"""The unlabelled English passages that `fit_names.py` learns from."""

import random
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from benchmarks.data import read_set, texts_of
from enricher import Extractor
from enricher.nlp.document import Document
from enricher.nlp.words import CAPITAL
from enricher.preprocess.cleaning import blocks_of

# How many passages each set gives in a round. News has most names; the others show what only looks like one.
SHARES = {
    "collections/news-guardian": 8,
    "tune/kpcrowd": 3,
    "collections/talks-ted": 4,
    "collections/blog-endpoint": 2,
    "collections/opendata-aws": 1,
    "collections/products-shopify": 1,
    "collections/stackexchange-cooking": 2,
}
_CHARACTERS = 1200
_LOWERED_EVERY = 3
_LONGEST_SENTENCE = 50
_WORDS_FOR_A_CAPITAL = 12


class Pair(NamedTuple):
    # What our network reads, and the same words for the teacher, which needs their capitals.
    shown: Document
    cased: Document


def passages(data: Path, rounds: int) -> Iterator[Pair]:
    """Some come again in lower case, as people write in reviews and forums."""
    extractor = Extractor(language="en")
    pools = {name: _pieces(data / f"{name}.jsonl") for name in SHARES}
    for _ in range(rounds):
        texts = []
        for name, share in SHARES.items():
            texts += [(text, None) for text in islice(pools[name], share)]
        for number, ((text, _), cased) in enumerate(zip(texts, extractor.analyse_many(texts), strict=True)):
            if not isinstance(cased, Document):
                continue
            yield Pair(cased, cased)
            if number % _LOWERED_EVERY == 0:
                lowered = extractor.analyse([field.lower() for field in text])
                if isinstance(lowered, Document) and lowered.counts == cased.counts:
                    yield Pair(lowered, cased)


def sentences_to_label(document: Document) -> Iterator[tuple[int, int]]:
    """The teacher's time goes to short sentences with many capitals."""
    ends = document.sentence_of.searchsorted(range(1, document.sentence_of[-1] + 2)).tolist()
    for start, end in zip([0, *ends], ends, strict=False):
        capitals = document.traits[start + 1 : end, CAPITAL].sum() + (not document.is_ordinary(start))
        if end - start <= min(_LONGEST_SENTENCE, capitals * _WORDS_FOR_A_CAPITAL):
            yield start, end


def _pieces(path: Path) -> Iterator[list[str]]:
    """The opening of each document, then the next part of each, and so on."""
    rows = read_set(path)
    random.Random(0).shuffle(rows)
    for part in range(10):
        for row in rows:
            title, text = ("\n\n".join(blocks_of([field])) for field in texts_of(row))
            piece = text[part * _CHARACTERS : (part + 1) * _CHARACTERS]
            if part:
                piece = piece.partition(". ")[2]
            piece = piece[: piece.rfind(".") + 1]
            if piece:
                yield [piece] if part else [title, piece]
