"""Give each of the collection's own terms a place in the menu: beneath a subject, or under a heading."""

import networkx
import numpy as np

from enricher.profile.profile import MIN_DOCUMENT_FREQUENCY
from enricher.subjects.scheme import NAMES
from enricher.topics.learning.forest import FEWEST_UNDER_A_HEADING, Affinities, Forest

# A term repeats another topic if the one with the shorter label has the longer in this share of its documents.
_REPEATS = 0.4
# The share of a term's documents that its broader topic has too: less will do if their words show the relation.
_IMPLIED = 0.7
_IMPLIED_WITH_WORDS = 0.4
# The cosine of a term and its broader topic. Topics that merely keep company are further apart.
_RELATED = 0.35
# A name says little by its vector, so the subject's documents must be like its own too.
_ALIKE_DOCUMENTS = 0.55
# The cosine of two terms of one kind, such as "stout" and "lager".
_SAME_KIND = 0.5


def place_terms(forest: Forest, affinities: Affinities) -> None:
    terms = []
    for index in affinities.labelled:
        concept = forest.concepts[index]
        is_placed = concept.subject or concept.kind or index in forest.graph
        if not is_placed and forest.own[index].sum() >= MIN_DOCUMENT_FREQUENCY:
            terms.append(index)
    repeats = _repeats(forest, terms, affinities)
    forest.graph.remove_nodes_from(repeats)
    orphans = _hang_under_subjects(forest, [term for term in terms if term not in repeats], affinities)
    _list_names(forest, [index for index in orphans if forest.concepts[index].is_name])
    _group(forest, [index for index in orphans if not forest.concepts[index].is_name], affinities)


def _repeats(forest: Forest, terms: list[int], affinities: Affinities) -> set[int]:
    """Beside "identity theft", "victim of identity theft" may add nothing, nor "theft". The likelier one stays."""
    documents = {index: forest.documents(index) for index in forest.graph if index < len(affinities.is_part)}
    documents |= {index: forest.own[index] for index in terms}

    def repeats(shorter: int, longer: int) -> bool:
        return shorter in documents and longer in documents and documents[longer][documents[shorter]].mean() >= _REPEATS

    leaves = [index for index in documents if index in forest.graph and not forest.children(index)]
    found = set()
    for index in sorted(terms + leaves, key=lambda index: forest.concepts[index].prior):
        pairs = [(index, whole) for whole in affinities.is_part[index].nonzero()[0].tolist()]
        if index not in forest.graph:
            pairs += [(part, index) for part in affinities.is_part[:, index].nonzero()[0].tolist()]
        # A broader topic has all of a narrower one's documents, which proves nothing.
        if any(repeats(*pair) for pair in pairs if not forest.is_above(pair[1], index)):
            found.add(index)
            del documents[index]
    return found


def _hang_under_subjects(forest: Forest, terms: list[int], affinities: Affinities) -> list[int]:
    """Each goes beneath the subject that fits it best. Returns those that fit none."""
    parents = [index for index in forest.graph if forest.concepts[index].subject and not forest.concepts[index].is_name]
    documents = np.array([forest.documents(index) for index in parents], np.float32).reshape(-1, forest.total)
    sizes = documents.sum(axis=1)
    orphans = []
    for index in terms:
        size = forest.own[index].sum()
        shares = documents @ forest.own[index] / size
        of_labels = affinities.of_labels[index, parents]
        of_documents = affinities.of_documents[index, parents]
        is_worded = affinities.is_worded[index, parents]
        is_implied = shares >= _IMPLIED
        if forest.concepts[index].is_name:
            is_implied = (shares >= _IMPLIED_WITH_WORDS) & (of_documents > _ALIKE_DOCUMENTS)
        is_implied &= of_labels > _RELATED
        is_stated = (shares >= _IMPLIED_WITH_WORDS) & is_worded
        fits = (is_stated | is_implied) & (sizes >= size / 2)
        if fits.any():
            merits = shares + of_labels + of_documents + is_worded
            forest.graph.add_edge(parents[np.where(fits, merits, -np.inf).argmax()], index)
        else:
            orphans.append(index)
    return orphans


def _list_names(forest: Forest, names: list[int]) -> None:
    """Brands, products and the like that belong with no subject stand together, as people and places do."""
    for root, concept in enumerate(forest.concepts):
        if concept.subject and concept.subject.name == NAMES:
            forest.graph.add_edges_from((root, index) for index in names)


def _group(forest: Forest, terms: list[int], affinities: Affinities) -> None:
    """Terms of one kind get a heading, and the others become roots."""
    similar = networkx.Graph()
    similar.add_nodes_from(terms)
    closeness = affinities.of_labels[np.ix_(terms, terms)]
    for one, other in zip(*np.triu(closeness > _SAME_KIND, 1).nonzero(), strict=True):
        similar.add_edge(terms[one], terms[other], weight=float(closeness[one, other]))
    for community in networkx.community.louvain_communities(similar, resolution=2, seed=0):
        members = sorted(community, key=lambda index: (-forest.own[index].sum(), index))
        forest.graph.add_nodes_from(members)
        if len(members) < FEWEST_UNDER_A_HEADING:
            continue
        # "window" is the heading of "root window" and "modal window".
        heads = [index for index in members if affinities.is_part[index, members].sum() == len(members) - 1]
        if heads:
            forest.graph.add_edges_from((heads[0], index) for index in members if index != heads[0])
        else:
            forest.add_heading(_typical_labels([forest.concepts[index].topic.label for index in members]), members)


def _typical_labels(labels: list[str]) -> list[str]:
    """The shortest of the first few, and the next that shares no word with it."""
    first = min(labels[:FEWEST_UNDER_A_HEADING], key=lambda label: label.count(" "))
    others = [label for label in labels if label != first]
    return [first, min(others, key=lambda label: first in label or label in first)]
