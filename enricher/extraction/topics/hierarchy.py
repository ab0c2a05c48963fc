"""Put narrower topics under broader ones, by which documents they share."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from enricher.profile.topics import Topic

# The share of a topic's documents that a broader one must have too: less if the labels show the relation.
_IMPLIED, _IMPLIED_BY_A_NAME, _IMPLIED_WITH_WORDS = 0.6, 0.8, 0.3
_BROADER = 1.6
_FEWEST_SHARED = 3
# The cosine of their labels. Topics that merely keep company, as Sydney and wind may, are further apart.
_RELATED = 0.33


def arrange(topics: Sequence[Topic], given: sparse.csr_array, vectors: np.ndarray, names_have_capitals: bool) -> None:
    """Two levels, with at most one broader topic for each. `given` has a row for each document."""
    import networkx

    together = (given.T @ given).toarray()
    sizes, words = together.diagonal(), [set(topic.label.lower().split()) for topic in topics]
    is_name = [names_have_capitals and topic.label[:1].isupper() for topic in topics]
    relations = networkx.DiGraph()
    is_possible = (together >= np.maximum(_IMPLIED_WITH_WORDS * sizes, _FEWEST_SHARED)[:, None]) & (
        sizes >= _BROADER * sizes[:, None]
    )
    for narrow, broad in zip(*(places.tolist() for places in is_possible.nonzero()), strict=True):
        share, is_named_after = together[narrow, broad] / sizes[narrow], words[broad] < words[narrow]
        # That two names keep company does not make one a part of the other, as with Israel and Hamas.
        least = 2 if is_name[broad] and is_name[narrow] else _IMPLIED_BY_A_NAME if is_name[broad] else _IMPLIED
        if is_named_after or (share >= least and vectors[narrow] @ vectors[broad] > _RELATED):
            relations.add_edge(narrow, broad, strength=share + is_named_after)
    # Broader topics come first, so each knows whether it is at the top before another asks.
    for narrow in reversed(list(networkx.topological_sort(relations))):
        tops = [broad for broad in relations[narrow] if not topics[broad].broader]
        topics[narrow].broader = [max(tops, key=lambda broad: relations[narrow][broad]["strength"])] if tops else []
