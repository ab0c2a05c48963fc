"""How much a word says, from how common it is in its language."""

import numpy as np
from numpy.typing import ArrayLike

# On the Zipf scale, about the frequency of "of" or "and".
_FUNCTION_WORD_ZIPF = 7
_MIN_RARITY = 0.3
_MAX_RARITY = 5


def word_rarity(zipf: ArrayLike) -> np.ndarray:
    """A stand-in for IDF that needs no collection, from Zipf frequencies. An unknown word's Zipf frequency is 0."""
    rarity = _FUNCTION_WORD_ZIPF - np.asarray(zipf)
    # On short arrays, this is several times quicker than `np.clip`.
    return np.minimum(np.maximum(rarity, _MIN_RARITY), _MAX_RARITY)
