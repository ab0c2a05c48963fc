"""Passages that a collection repeats: cookie notices, footers, signatures. Only their hashes are kept."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import compress, groupby, pairwise
from operator import mul
from zlib import crc32

import numpy as np

# A passage is so many words in a row, or a shorter sentence, or the opening of a block.
WINDOW = 8
_SHORTEST_OPENING = 4
_LEAST_DOCUMENTS = 5
# The share of the documents that must have it. A short one may well be a category or a common subject line.
_SHARE = 0.02
_SHARE_IF_SHORT = 0.25
_SHARE_EVERYWHERE = 0.5
_FEWEST_WORDS_LEFT = 12
_DIGITS = re.compile(r"\d+")
_MIXERS = np.cumprod(np.full(WINDOW, 0x9E3779B97F4A7C15, np.uint64)).tolist()


class Boilerplate:
    def __init__(self, hashes: Iterable[int] = (), everywhere: Iterable[int] = ()) -> None:
        self.hashes = frozenset(hashes)
        # Those of them that most documents have.
        self.everywhere = frozenset(everywhere)

    @classmethod
    def learn(cls, documents: Sequence[Sequence[str]]) -> "Boilerplate":
        """`documents` are lists of blocks."""
        of_windows = [np.zeros(0, np.uint64)]
        of_sentences = [np.zeros(0, np.uint64)]
        for blocks in documents:
            windows = set()
            sentences = set()
            for block in blocks:
                for key, start, end in zip(*_passages(_chunks(block)), strict=True):
                    if end - start == WINDOW:
                        windows.add(key)
                    else:
                        sentences.add(key)
            of_windows.append(np.array(list(windows), np.uint64))
            of_sentences.append(np.array(list(sentences), np.uint64))
        hashes = []
        everywhere = []
        for found, share in ((of_windows, _SHARE), (of_sentences, _SHARE_IF_SHORT)):
            keys, counts = np.unique(np.concatenate(found), return_counts=True)
            hashes += keys[counts >= max(_LEAST_DOCUMENTS, share * len(documents))].tolist()
            everywhere += keys[counts >= max(_LEAST_DOCUMENTS, _SHARE_EVERYWHERE * len(documents))].tolist()
        return cls(hashes, everywhere)

    def strip(self, blocks: list[str]) -> list[str]:
        """The blocks without their boilerplate, unless that is nearly all there is, as with variants of one product."""
        if not self.hashes:
            return blocks
        for hashes, fewest in ((self.hashes, _FEWEST_WORDS_LEFT), (self.everywhere, 1)):
            kept = [text for is_repeated, text in _split(blocks, hashes) if not is_repeated]
            if kept == blocks or sum(text.count(" ") + 1 for text in kept) >= fewest:
                return kept
        return blocks

    def passages_in(self, blocks: Sequence[str]) -> list[str]:
        return [text for is_repeated, text in _split(blocks, self.hashes) if is_repeated]


def _split(blocks: Sequence[str], hashes: frozenset[int]) -> Iterator[tuple[bool, str]]:
    """The blocks' pieces, each with whether it is boilerplate."""
    for block in blocks:
        chunks = _chunks(block)
        keys, starts, ends = _passages(chunks)
        if hashes.isdisjoint(keys):
            yield False, block
            continue
        is_repeated = [False] * len(chunks)
        for key, start, end in zip(keys, starts, ends, strict=True):
            if key in hashes:
                is_repeated[start:end] = [True] * (end - start)
        for flag, run in groupby(zip(is_repeated, chunks, strict=True), key=lambda pair: pair[0]):
            yield flag, " ".join(chunk for _, chunk in run)


def _chunks(block: str) -> list[str]:
    return block.replace("。", "。 ").split()


def _passages(chunks: list[str]) -> tuple[list[int], list[int], list[int]]:
    """The passages' hashes, starts and ends. Case and numbers do not count, since footers hold years and dates."""
    words = _DIGITS.sub("0", " ".join(chunks)).lower().encode().split(b" ")
    ids = list(map(crc32, words))
    keys = []
    if len(words) >= WINDOW:
        keys = np.correlate(np.array(ids, np.uint64), np.array(_MIXERS, np.uint64)).tolist()
    starts = list(range(len(keys)))
    ends = list(range(WINDOW, len(keys) + WINDOW))

    short = [(0, end) for end in range(_SHORTEST_OPENING, min(WINDOW, len(words)))]
    sentence_ends = compress(range(1, len(chunks)), [chunk[-1] in ".!?。" for chunk in chunks])
    for start, end in pairwise([0, *sentence_ends, len(chunks)]):
        if 0 < end - start < WINDOW:
            short.append((start, end))
    for start, end in short:
        keys.append(sum(map(mul, ids[start:end], _MIXERS)) % 2**64)
        starts.append(start)
        ends.append(end)
    return keys, starts, ends
