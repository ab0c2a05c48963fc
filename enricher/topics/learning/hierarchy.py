"""Put narrower topics under broader ones, by which documents they share."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from enricher.nlp.lexicon import Lexicon
from enricher.profile.topics import Topic

# The share of a topic's documents that a broader one must have too: less if the labels show the relation.
_IMPLIED, _IMPLIED_BY_A_NAME, _IMPLIED_WITH_WORDS = 0.6, 0.8, 0.3
# How much larger the broader topic is: less will do if the labels are close in meaning, and no names.
_BROADER, _BROADER_IF_CLOSE = 1.6, 1.15
_FEWEST_SHARED = 3
# The cosine of their labels. Topics that merely keep company, as Sydney and wind may, are further apart.
_RELATED, _CLOSE = 0.33, 0.5


def arrange(topics: Sequence[Topic], given: sparse.csr_array, vectors: np.ndarray, lexicon: Lexicon) -> None:
    """Two levels, with at most one broader topic for each. `given` has a row for each document."""
    import networkx

    together = (given.T @ given).toarray()
    sizes, forms = together.diagonal(), [_stems_of_forms(topic, lexicon) for topic in topics]
    is_name = [topic.label[:1].isupper() and not lexicon.language.capitalises_nouns for topic in topics]
    relations = networkx.DiGraph()
    cosines = vectors @ vectors.T
    are_close = (cosines > _CLOSE) & ~np.logical_or.outer(is_name, is_name)
    is_broader = sizes >= np.where(are_close, _BROADER_IF_CLOSE, _BROADER) * sizes[:, None]
    is_possible = is_broader & (together >= np.maximum(_IMPLIED_WITH_WORDS * sizes, _FEWEST_SHARED)[:, None])
    for narrow, broad in zip(*(places.tolist() for places in is_possible.nonzero()), strict=True):
        share = together[narrow, broad] / sizes[narrow]
        is_named_after = any(form < forms[narrow][0] for form in forms[broad])
        # That two names keep company does not make one a part of the other, as with Israel and Hamas.
        least = 2 if is_name[broad] and is_name[narrow] else _IMPLIED_BY_A_NAME if is_name[broad] else _IMPLIED
        if is_named_after or (share >= least and cosines[narrow, broad] > _RELATED):
            relations.add_edge(narrow, broad, strength=share + is_named_after)
    # Broader topics come first, so each knows whether it is at the top before another asks.
    for narrow in reversed(list(networkx.topological_sort(relations))):
        tops = [broad for broad in relations[narrow] if not topics[broad].broader]
        topics[narrow].broader = [max(tops, key=lambda broad: relations[narrow][broad]["strength"])] if tops else []


def _stems_of_forms(topic: Topic, lexicon: Lexicon) -> list[set[str]]:
    forms = topic.forms_in(lexicon.language.code)
    return [{word.topic_stem for word in lexicon.bare_words(form)} for form in forms]
