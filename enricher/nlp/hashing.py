"""The two MurmurHash variants by which a spaCy model finds a word's rows, so that tagging need not import spaCy."""

import numpy as np

_MASK = 2**64 - 1
_MULTIPLIER = 0xC6A4A7935BD1E995
_U64 = np.uint64


def string_id(text: str) -> int:
    """MurmurHash64A with seed 1: spaCy's id for a string."""
    data = text.encode()
    whole = len(data) & ~7
    state = (1 ^ (len(data) * _MULTIPLIER)) & _MASK
    for start in range(0, whole, 8):
        block = int.from_bytes(data[start : start + 8], "little") * _MULTIPLIER & _MASK
        state = (state ^ ((block ^ block >> 47) * _MULTIPLIER & _MASK)) * _MULTIPLIER & _MASK
    if whole < len(data):
        state = (state ^ int.from_bytes(data[whole:], "little")) * _MULTIPLIER & _MASK
    state = (state ^ state >> 47) * _MULTIPLIER & _MASK
    return state ^ state >> 47


def four_hashes(ids: np.ndarray, seeds: np.ndarray) -> np.ndarray:
    """Thinc's 128-bit MurmurHash3 of each 64-bit id, as four 32-bit numbers along a new last axis."""
    first = ids * _U64(0x87C37B91114253D5)
    first = (first << _U64(31) | first >> _U64(33)) * _U64(0x4CF5AD432745937F) ^ seeds ^ _U64(8)
    second = seeds ^ _U64(8)
    halves = np.empty((*ids.shape, 2), _U64)
    halves[..., 0] = first + second
    halves[..., 1] = halves[..., 0] + second
    for multiplier in (0xFF51AFD7ED558CCD, 0xC4CEB9FE1A85EC53):
        halves = (halves ^ halves >> _U64(33)) * _U64(multiplier)
    halves ^= halves >> _U64(33)
    halves[..., 0] += halves[..., 1]
    halves[..., 1] += halves[..., 0]
    return halves.view(np.uint32)
