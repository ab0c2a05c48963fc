"""What a topic adds to the log-odds for a document that does not mention it.

An article on wickets is about cricket. It is not about every cricketer, nor about every "cricket Test".
"""

import numpy as np

from enricher.nlp.lexicon import Lexicon

_REACH, _REACH_IF_LISTED, _NO_REACH = 1.0, 0.5, -1.2
# For one that a trial showed to land on the wrong documents.
IF_MISTAKEN = -3.0
_USUAL_COHERENCE = 0.8


def reach_of_learnt(label: str, coherence: float, lexicon: Lexicon) -> float:
    is_plain = label.islower() or lexicon.language.capitalises_nouns
    is_broad = is_plain and label.lower() in lexicon.inflection.ordinary_words
    return _REACH * _above_usual(coherence) if is_broad else _NO_REACH


def reach_of_listed(label: str, coherence: float, lexicon: Lexicon) -> float:
    """A person chose it, so several words may be a broad subject too, and capitals may be only a style."""
    words = label.lower().split()
    if not lexicon.inflection.ordinary_words.issuperset(words):
        return 0 if label.islower() else _NO_REACH
    return _REACH_IF_LISTED * _above_usual(coherence) if len(words) == 1 else 0


def _above_usual(coherence: float) -> float:
    return float(np.clip(coherence - _USUAL_COHERENCE, 0, 1))
