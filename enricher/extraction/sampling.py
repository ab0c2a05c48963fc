"""Draw a bounded sample from any number of documents."""

from collections.abc import Iterable, Sequence
from hashlib import blake2b
from itertools import chain
from typing import NamedTuple

from enricher.extraction.extractor import MAX_CHARACTERS, Text
from enricher.preprocess.cleaning import blocks_of

DEFAULT_SAMPLE = 20_000
# Of a long document, the start and the end are kept: footers are at the end.
_HEAD_CHARACTERS = 8000
_TAIL_CHARACTERS = 3000
_SAMPLE_CHARACTERS = 25_000_000


class Sampled(NamedTuple):
    # A document's text. In a sample, its blocks of plain text.
    text: Text
    language: str | None = None
    tags: Sequence[str] = ()


def draw_sample(documents: Iterable[tuple], size: int = DEFAULT_SAMPLE) -> list[Sampled]:
    """At most `size` documents, with none twice. Each comes as the values of a `Sampled`.

    A hash of its text decides each one's turn, so the sample is random, yet the same in whatever order they come.
    """
    kept = {}
    threshold = 1.0
    characters = 0
    for document in (Sampled(*values) for values in documents):
        fields = [document.text] if isinstance(document.text, str) else document.text
        if sum(map(len, fields)) > MAX_CHARACTERS or (ticket := sampling_hash(fields)) >= threshold:
            continue
        blocks = tuple(_shortened(blocks_of(fields)))
        if blocks and blocks not in kept:
            kept[blocks] = (ticket, document._replace(text=blocks))
            characters += sum(map(len, blocks))
        if len(kept) > 1.2 * size or characters > _SAMPLE_CHARACTERS:
            threshold *= 0.85
            kept = {blocks: entry for blocks, entry in kept.items() if entry[0] < threshold}
            characters = sum(map(len, chain.from_iterable(kept)))
    return [document for _, document in sorted(kept.values(), key=lambda entry: entry[0])[:size]]


def sampling_hash(fields: Sequence[str]) -> float:
    """From 0 to 1."""
    return int.from_bytes(blake2b("".join(fields).encode(errors="replace"), digest_size=6).digest()) / 2**48


def _shortened(blocks: list[str]) -> list[str]:
    text = "\n".join(blocks)
    if len(text) <= _HEAD_CHARACTERS + _TAIL_CHARACTERS:
        return blocks
    head = text[:_HEAD_CHARACTERS].rsplit(" ", 1)[0]
    tail = text[-_TAIL_CHARACTERS:].split(" ", 1)[-1]
    return [block for block in f"{head}\n{tail}".split("\n") if block.strip()]
