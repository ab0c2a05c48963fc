"""Learn a profile from a sample of a collection, in bounded memory."""

import logging
import random
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any

from enricher.errors import InputError
from enricher.extraction.extractor import MAX_CHARACTERS, Extractor, Input
from enricher.extraction.method_parts import MethodParts
from enricher.extraction.phrase_counts import PhraseCounts
from enricher.methods import needed_parts
from enricher.methods.threads import one_thread
from enricher.methods.yrank.ranker import yrank
from enricher.profile.boilerplate import Boilerplate
from enricher.profile.profile import LEAST_DOCUMENTS, Profile
from enricher.settings import ExtractionSettings
from enricher.text.cleaning import plain_blocks
from enricher.text.document import Document
from enricher.text.jargon import train_vectors
from enricher.text.words import Kind

log = logging.getLogger(__name__)
DEFAULT_SAMPLE = 20_000
# Of a long document, the start and the end are kept: footers are at the end.
_HEAD_CHARACTERS, _TAIL_CHARACTERS = 8000, 3000
_SAMPLE_CHARACTERS = 25_000_000
_ANALYSED_AT_ONCE = 30

# A document's blocks of plain text, and its language if that is known.
Sampled = tuple[list[str], str | None]


def draw_sample(documents: Iterable[Input], size: int = DEFAULT_SAMPLE) -> list[Sampled]:
    """A seeded random sample of at most `size` documents and `_SAMPLE_CHARACTERS`, with no document twice."""
    chance, kept, threshold, characters = random.Random(0), {}, 1.0, 0
    for text, language in documents:
        fields = [text] if isinstance(text, str) else text
        if (ticket := chance.random()) >= threshold or sum(map(len, fields)) > MAX_CHARACTERS:
            continue
        blocks = tuple(_shortened([block for field in fields for block in plain_blocks(field)]))
        if blocks and blocks not in kept:
            kept[blocks] = (ticket, language)
            characters += sum(map(len, blocks))
        if len(kept) > 1.2 * size or characters > _SAMPLE_CHARACTERS:
            threshold *= 0.85
            kept = {blocks: entry for blocks, entry in kept.items() if entry[0] < threshold}
            characters = sum(len(block) for blocks in kept for block in blocks)
    in_order = sorted(kept.items(), key=lambda item: item[1][0])[:size]
    return [(list(blocks), language) for blocks, (_, language) in in_order]


def learn(
    sample: Sequence[Sampled],
    settings: ExtractionSettings,
    with_vectors: bool = False,
    method_parts: Collection[str] = (),
) -> Profile:
    """Of the parts that only some methods read, it learns those of the settings' method, and `method_parts`."""
    wanted = needed_parts(settings.method).union(method_parts)
    for_methods: dict[str, MethodParts] = defaultdict(lambda: MethodParts(wanted))
    boilerplate = Boilerplate.learn([blocks for blocks, _ in sample])
    extractor = Extractor.from_settings(settings.model_copy(update={"method": "yrank"}))
    counts: dict[str, PhraseCounts] = defaultdict(PhraseCounts)
    sentences: dict[str, list[str]] = defaultdict(list)
    for documents in _analysed(extractor, sample, boilerplate):
        with one_thread():
            rankings = yrank.many(documents)
        for document, ranking in zip(documents, rankings, strict=True):
            counts[document.language.code].add(document, ranking)
            for_methods[document.language.code].add(document)
            if with_vectors:
                sentences[document.language.code].append(
                    " ".join(word.singular for word in document.words if word.kind is not Kind.PUNCTUATION)
                )
    if not counts:
        raise InputError("There is nothing to learn from: no document has text in a language with a model.")
    parts: dict[str, Any] = {
        "boilerplate.json": {"hashes": sorted(boilerplate.hashes), "everywhere": sorted(boilerplate.everywhere)}
    }
    for code, count in sorted(counts.items()):
        parts |= {f"{code}/phrases.json": count.phrases(), f"{code}/acronyms.json": count.acronyms()}
        parts[f"{code}/full_names.json"] = count.full_names()
        with one_thread():
            parts |= {f"{code}/{name}": part for name, part in for_methods[code].parts().items()}
        if with_vectors and (trained := train_vectors(sentences[code], LEAST_DOCUMENTS)):
            parts |= {f"{code}/vector_words.json": trained[0], f"{code}/vectors.npy": trained[1]}
    return Profile.of({code: count.documents for code, count in counts.items()}, parts)


def _analysed(extractor: Extractor, sample: Sequence[Sampled], boilerplate: Boilerplate) -> Iterator[list[Document]]:
    for start in range(0, len(sample), _ANALYSED_AT_ONCE):
        some = [(boilerplate.strip(blocks), language) for blocks, language in sample[start : start + _ANALYSED_AT_ONCE]]
        yield [result for result in extractor.analyse_many(some) if isinstance(result, Document)]
        if start and start % (100 * _ANALYSED_AT_ONCE) == 0:
            log.info("Learning: %d of %d documents", start, len(sample))


def _shortened(blocks: list[str]) -> list[str]:
    text = "\n".join(blocks)
    if len(text) <= _HEAD_CHARACTERS + _TAIL_CHARACTERS:
        return blocks
    head, tail = text[:_HEAD_CHARACTERS].rsplit(" ", 1)[0], text[-_TAIL_CHARACTERS:].split(" ", 1)[-1]
    return [block for block in f"{head}\n{tail}".split("\n") if block.strip()]
