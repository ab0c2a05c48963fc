"""What a topic adds to the log-odds for a document that does not mention it.

An article on wickets is about cricket. It is not about every cricketer, nor about every "cricket Test".
"""

import numpy as np

from enricher.text.lexicon import Lexicon

_REACH, _NO_REACH = 1.0, -1.2
# For one that a trial showed to land on the wrong documents.
IF_MISTAKEN = -3.0
_USUAL_COHERENCE = 0.8


def reach_of_learnt(label: str, coherence: float, lexicon: Lexicon) -> float:
    is_plain = label.islower() or lexicon.language.capitalises_nouns
    return _by_coherence(coherence) if is_plain and label.lower() in lexicon.inflection.ordinary_words else _NO_REACH


def reach_of_listed(label: str, coherence: float, lexicon: Lexicon) -> float:
    """A person chose it, so several words may be a broad subject too, and capitals may be only a style."""
    words = label.lower().split()
    if not lexicon.inflection.ordinary_words.issuperset(words):
        return 0 if label.islower() else _NO_REACH
    return _by_coherence(coherence) if len(words) == 1 else 0


def _by_coherence(coherence: float) -> float:
    return _REACH * float(np.clip(coherence - _USUAL_COHERENCE, 0, 1))
