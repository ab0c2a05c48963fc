"""Arrange the topics as a menu: the scheme's tree from where the collection starts to differ, and its terms beneath."""

from collections.abc import Sequence
from dataclasses import dataclass

import networkx
import numpy as np
from scipy import sparse
from scipy.special import expit

from enricher.profile.profile import MIN_DOCUMENT_FREQUENCY
from enricher.profile.topics import HEADING_JOINER, Topic
from enricher.topics.learning.selection import Concept

MOST_ROOTS = 25
# A root has this share of the documents more than the fewest. A smaller one is a stray from another field.
_SMALLEST_ROOT = 0.006
# A topic with this share of the documents describes the collection, and is no way into it.
_EVERYWHERE = 0.5
_ENOUGH_TO_JUDGE = 50
# A subject that was not chosen for itself is worth a level of the menu if it groups so many.
_FEWEST_UNDER_A_HEADING = 3
# The share of a term's documents that its broader topic has too: less will do if their words show the relation.
_IMPLIED = 0.7
_IMPLIED_WITH_WORDS = 0.4
# The cosine of a term and its broader topic. Topics that merely keep company are further apart.
_RELATED = 0.35
# A name says little by its vector. It belongs with the subject whose documents are like its own.
_ALIKE_DOCUMENTS = 0.5
_IMPLIED_BY_A_NAME = 0.2
# The cosine of two terms of one kind, such as "stout" and "lager".
_SAME_KIND = 0.5
# A root says nothing more than its largest child if that has this share of its documents.
_NEARLY_ALL = 0.75


@dataclass
class Affinities:
    """How the concepts relate in one language. Each matrix has a row and a column for each concept."""

    # The concepts that have a label in the language.
    labelled: list[int]
    # The cosines of their labels, and of what sets their documents apart.
    of_labels: np.ndarray
    of_documents: np.ndarray
    # Whether the row's label, or a word of it, is among the column's synonyms or cues.
    is_worded: np.ndarray


class Hierarchy:
    """A forest over the indices of the concepts. An edge leads from the broader topic to the narrower."""

    def __init__(self, concepts: Sequence[Concept], given: sparse.csr_array) -> None:
        """`given` has a row for each document, with the topics that it has for themselves."""
        self.concepts = list(concepts)
        self.graph = networkx.DiGraph()
        self._own = given.T.astype(bool).toarray()
        self._total = given.shape[0]
        # The subjects that were left out because they describe the whole collection.
        self.everywhere: list[int] = []

    def build(self, affinities: Sequence[Affinities]) -> None:
        self._add_subjects()
        self._open_at_differences()
        self._lift_only_children()
        for of_language in affinities:
            self._group(self._add_terms(of_language), of_language)
        self._prune()

    def build_as_given(self, parents: Sequence[int | None]) -> None:
        """With each concept under its parent, as far as that closes no cycle and the documents bear it out."""
        self.graph.add_nodes_from(range(len(parents)))
        for index, parent in enumerate(parents):
            if parent is not None and not networkx.has_path(self.graph, index, parent):
                self.graph.add_edge(parent, index)
        self.graph.remove_nodes_from([index for index in self.graph if self.size(index) < MIN_DOCUMENT_FREQUENCY])
        for index in list(networkx.dfs_postorder_nodes(self.graph)):
            if self.concepts[index].topic.is_heading and not self.graph.out_degree(index):
                self.graph.remove_node(index)
        self._prune()

    def documents(self, index: int) -> np.ndarray:
        """Whether each document has the topic or a narrower one."""
        branch = [index, *networkx.descendants(self.graph, index)]
        # A heading that was made here has no documents of its own.
        return self._own[[node for node in branch if node < len(self._own)]].any(axis=0)

    def size(self, index: int) -> int:
        return int(self.documents(index).sum())

    def parent(self, index: int) -> int | None:
        return next(self.graph.predecessors(index), None)

    def _roots(self) -> list[int]:
        return [index for index in self.graph if not self.graph.in_degree(index)]

    def _add_subjects(self) -> None:
        """Places stand side by side, since a document on France need not mention Europe."""
        indices = {concept.subject: index for index, concept in enumerate(self.concepts) if concept.subject}
        for subject, index in indices.items():
            self.graph.add_node(index)
            above = [indices[broader] for broader in subject.ancestors() if broader in indices]
            if above:
                self.graph.add_edge(above[-1 if subject.is_name else 0], index)
        roots = {subject.name: index for subject, index in indices.items() if subject.is_name}
        for index, concept in enumerate(self.concepts):
            if concept.kind in roots:
                self.graph.add_edge(roots[concept.kind], index)
        self.graph.remove_nodes_from([index for index in self.graph if self.size(index) < MIN_DOCUMENT_FREQUENCY])

    def _open_at_differences(self) -> None:
        """A cooking site opens with baking and equipment, not with food."""
        while self._total >= _ENOUGH_TO_JUDGE:
            roots = [root for root in self._roots() if not self.concepts[root].is_name]
            wide = [root for root in roots if self.size(root) > _EVERYWHERE * self._total]
            if not wide:
                break
            self.graph.remove_nodes_from(wide)
            self.everywhere += wide

    def _lift_only_children(self) -> None:
        """A cooking site has "temperature" and nothing else of the environment, so that is not where it belongs."""
        pending = self._roots() if self.everywhere else []
        for root in pending:
            children = list(self.graph.successors(root))
            size = self.size(root)
            if self.concepts[root].is_name or not children or self._own[root].sum() > size / 2:
                continue
            if max(map(self.size, children)) >= _NEARLY_ALL * size:
                self.graph.remove_node(root)
                pending += children

    def _add_terms(self, affinities: Affinities) -> list[int]:
        """Hang each term beneath the subject that fits it best. Returns those that fit none."""
        parents = [index for index in self.graph if self.concepts[index].subject and not self.concepts[index].is_name]
        documents = np.array([self.documents(index) for index in parents], np.float32).reshape(-1, self._total)
        sizes = documents.sum(axis=1)
        orphans = []
        for index in affinities.labelled:
            size = self._own[index].sum()
            if (
                self.concepts[index].subject
                or self.concepts[index].kind
                or index in self.graph
                or size < MIN_DOCUMENT_FREQUENCY
            ):
                continue
            shares = documents @ self._own[index] / size
            of_labels = affinities.of_labels[index, parents]
            of_documents = affinities.of_documents[index, parents]
            is_worded = affinities.is_worded[index, parents]
            fits = (shares >= _IMPLIED_WITH_WORDS) & is_worded
            if self.concepts[index].is_name:
                fits |= (shares >= _IMPLIED_BY_A_NAME) & (of_labels > _RELATED) & (of_documents > _ALIKE_DOCUMENTS / 2)
                # On a general site, a name that is often met with a subject may only have been in the news with it.
                if self.everywhere:
                    fits |= (shares >= _IMPLIED_BY_A_NAME) & (of_documents > _ALIKE_DOCUMENTS)
            else:
                fits |= (shares >= _IMPLIED) & (of_labels > _RELATED)
            fits &= sizes >= size / 2
            if fits.any():
                merits = shares + of_labels + of_documents + is_worded
                self.graph.add_edge(parents[np.where(fits, merits, -np.inf).argmax()], index)
            else:
                orphans.append(index)
        return orphans

    def _group(self, orphans: list[int], affinities: Affinities) -> None:
        """Terms of one kind get a heading, which is named after the two largest. A name is never a root."""
        similar = networkx.Graph()
        terms = [index for index in orphans if not self.concepts[index].is_name]
        similar.add_nodes_from(terms)
        closeness = affinities.of_labels[np.ix_(terms, terms)]
        for one, other in zip(*np.triu(closeness > _SAME_KIND, 1).nonzero(), strict=True):
            similar.add_edge(terms[one], terms[other], weight=float(closeness[one, other]))
        for community in networkx.community.louvain_communities(similar, resolution=2, seed=0):
            members = sorted(community, key=lambda index: (-self._own[index].sum(), index))
            self.graph.add_nodes_from(members)
            if len(members) >= _FEWEST_UNDER_A_HEADING:
                label = self._heading(members)
                prior = max(self.concepts[index].prior for index in members)
                self.concepts.append(Concept(Topic(label, {}, is_heading=True), prior))
                self.graph.add_edges_from((len(self.concepts) - 1, index) for index in members)

    def _heading(self, members: list[int]) -> str:
        """The shortest of the largest, and the next that shares no word with it."""
        labels = [self.concepts[index].topic.label for index in members]
        first = min(labels[:_FEWEST_UNDER_A_HEADING], key=lambda label: label.count(" "))
        others = [label for label in labels if first not in label and label not in first]
        return first + HEADING_JOINER + (others[0] if others else next(label for label in labels if label != first))

    def _prune(self) -> None:
        for index in list(networkx.dfs_postorder_nodes(self.graph)):
            children = self.graph.out_degree(index)
            is_needed_root = self.parent(index) is None and children > bool(self.everywhere)
            if not self.concepts[index].is_chosen and not is_needed_root and children < _FEWEST_UNDER_A_HEADING:
                self._splice_out(index)
        smallest = MIN_DOCUMENT_FREQUENCY + _SMALLEST_ROOT * self._total
        roots = [root for root in self._roots() if self.size(root) >= smallest and not self._is_bare_name(root)]
        kept = sorted(roots, key=self._value, reverse=True)[:MOST_ROOTS]
        for root in set(self._roots()).difference(kept):
            self.graph.remove_nodes_from([root, *networkx.descendants(self.graph, root)])

    def _value(self, root: int) -> float:
        """How many of its documents' topics editors would be expected to use."""
        branch = [node for node in (root, *networkx.descendants(self.graph, root)) if node < len(self._own)]
        return float(self._own[branch].sum(axis=1) @ expit([self.concepts[node].prior for node in branch]))

    def _is_bare_name(self, root: int) -> bool:
        return self.concepts[root].is_name and not self.graph.out_degree(root)

    def _splice_out(self, index: int) -> None:
        parent = self.parent(index)
        if parent is not None:
            self.graph.add_edges_from([(parent, child) for child in self.graph.successors(index)])
        self.graph.remove_node(index)
