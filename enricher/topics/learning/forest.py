"""The menu while it is being arranged: a forest of concepts, each with its documents in the sample."""

from collections.abc import Sequence
from dataclasses import dataclass

import networkx
import numpy as np
from scipy import sparse

from enricher.profile.topics import HEADING_JOINER, Topic
from enricher.topics.learning.selection import Concept

# A topic that was not chosen for itself is worth a level of the menu if it groups so many.
FEWEST_UNDER_A_HEADING = 3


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
    # Whether the column's label has all the words of the row's, and more.
    is_part: np.ndarray


class Forest:
    """Its nodes are the indices of the concepts. An edge leads from the broader topic to the narrower."""

    def __init__(self, concepts: Sequence[Concept], given: sparse.csr_array) -> None:
        """`given` has a row for each document, with the topics that it has for themselves."""
        self.concepts = list(concepts)
        self.graph = networkx.DiGraph()
        # A row for each concept, and a column for each document.
        self.own = given.T.astype(bool).toarray()
        self.total = given.shape[0]
        # Whether a subject was left out because it describes the whole collection.
        self.is_specialist = False

    def branch(self, index: int) -> list[int]:
        return [index, *networkx.descendants(self.graph, index)]

    def documents(self, index: int) -> np.ndarray:
        """Whether each document has the topic or a narrower one."""
        return self.own[self.branch(index)].any(axis=0)

    def size(self, index: int) -> int:
        return int(self.documents(index).sum())

    def parent(self, index: int) -> int | None:
        return next(self.graph.predecessors(index), None)

    def children(self, index: int) -> list[int]:
        return list(self.graph.successors(index))

    def is_above(self, upper: int, lower: int) -> bool:
        return lower in self.graph and upper in networkx.ancestors(self.graph, lower)

    def roots(self) -> list[int]:
        return [index for index in self.graph if not self.graph.in_degree(index)]

    def add_heading(self, named_after: Sequence[str], members: Sequence[int]) -> int:
        """A new root, such as "herbs & spices"."""
        topic = Topic(HEADING_JOINER.join(named_after), {}, is_heading=True)
        self.concepts.append(Concept(topic, max(self.concepts[index].prior for index in members)))
        self.own = np.pad(self.own, ((0, 1), (0, 0)))
        heading = len(self.concepts) - 1
        self.graph.add_edges_from((heading, index) for index in members)
        return heading

    def splice_out(self, index: int) -> None:
        """Its children take its place."""
        parent = self.parent(index)
        if parent is not None:
            self.graph.add_edges_from([(parent, child) for child in self.children(index)])
        self.graph.remove_node(index)
