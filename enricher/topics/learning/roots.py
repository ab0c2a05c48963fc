"""Keep the menu's first level short enough to read."""

from collections import defaultdict
from itertools import combinations

import numpy as np
from scipy.special import expit

from enricher.profile.profile import MIN_DOCUMENT_FREQUENCY
from enricher.topics.learning.forest import Affinities, Forest

MOST_ROOTS = 25
# A root has this share of the documents more than the fewest. A smaller one is a stray from another field.
_SMALLEST_ROOT = 0.006
# And this share of all the roots' value. A reader is less likely to look for a term, so that needs more.
_LEAST_VALUE = 0.002
_LEAST_VALUE_OF_A_TERM = 0.008
# How much more a topic is worth if it is the commonest tag of similar sites.
_SITE_BONUS = 5
# Two subjects may share a heading if the scheme has them side by side, and the cosines of their labels and of their
# documents add up to this.
_AKIN = 0.95
# So many roots stand alone, however many others there are.
_LEADING_ROOTS = 8


def pair_roots(forest: Forest, affinities: Affinities) -> None:
    """Where there are too many, related ones share a heading, such as "herbs & spices". The closest go first."""
    roots = _ranked_roots(forest)
    siblings = defaultdict(list)
    for root in roots[_LEADING_ROOTS:]:
        subject = forest.concepts[root].subject
        if subject and subject.broader:
            siblings[subject.broader].append(root)
    cosines = (affinities.of_labels + affinities.of_labels.T) / 2 + affinities.of_documents
    closeness = {pair: cosines[pair] for group in siblings.values() for pair in combinations(group, 2)}
    surplus = len(roots) - MOST_ROOTS
    for pair in sorted(closeness, key=closeness.__getitem__, reverse=True):
        if surplus <= 0 or closeness[pair] < _AKIN:
            break
        labels = [forest.concepts[root].topic.label for root in pair]
        share_a_word = set(labels[0].split()) & set(labels[1].split())
        if not share_a_word and all(forest.parent(root) is None for root in pair):
            forest.add_heading(labels, pair)
            surplus -= 1


def limit_roots(forest: Forest) -> None:
    kept = _ranked_roots(forest)[:MOST_ROOTS]
    for root in set(forest.roots()).difference(kept):
        forest.graph.remove_nodes_from(forest.branch(root))


def _ranked_roots(forest: Forest) -> list[int]:
    """Those that may stay, the most valuable first. A name is never a root."""
    smallest = MIN_DOCUMENT_FREQUENCY + _SMALLEST_ROOT * forest.total
    values = {}
    for root in forest.roots():
        is_bare_name = forest.concepts[root].is_name and not forest.children(root)
        if forest.size(root) >= smallest and not is_bare_name:
            values[root] = _value(forest, root)
    total = sum(values.values())
    ranked = []
    for root in sorted(values, key=values.__getitem__, reverse=True):
        is_term = not forest.concepts[root].subject and not forest.children(root)
        if values[root] >= total * (_LEAST_VALUE_OF_A_TERM if is_term else _LEAST_VALUE):
            ranked.append(root)
    return ranked


def _value(forest: Forest, root: int) -> float:
    """How many of its documents' topics editors would be expected to use, and more if similar sites lead with them."""
    branch = forest.branch(root)
    priors = expit([forest.concepts[index].prior for index in branch])
    frequencies = np.array([forest.concepts[index].site_frequency for index in branch])
    return float(forest.own[branch].sum(axis=1) @ (priors * (1 + _SITE_BONUS * frequencies)))
