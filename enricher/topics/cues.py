"""Count the cue words of every topic in a batch of documents, with array operations alone."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, repeat

import numpy as np

from enricher.methods.batch import Offsets
from enricher.topics.document_features import DocumentFeatures
from enricher.topics.label_words import LabelWords

_LONGEST_CUE = 4
_BATCH_SIZE = 200


@dataclass
class CueCounts:
    """A row for each document, and a column for each topic."""

    # How many different cues occur, and their weight: rare, repeated and early cues weigh most.
    distinct: np.ndarray
    weight: np.ndarray
    # The log of the weight, for the document's length.
    density: np.ndarray


class CueIndex:
    """A trie over stems, kept in sorted arrays so that one search serves all the words of a batch."""

    def __init__(self, cues_of_topics: Sequence[Sequence[str]], label_words: LabelWords) -> None:
        self._stem_ids: dict[str, int] = {}
        # The child of each node for each stem. A cue is known by the node at its end, and the root is 0.
        self._children: dict[tuple[int, int], int] = {}
        self._information = [0.0]
        self._texts: dict[int, str] = {}
        pairs = set()
        nodes_of_cues: dict[str, int] = {}
        for topic, cues in enumerate(cues_of_topics):
            for cue in cues:
                if cue not in nodes_of_cues:
                    nodes_of_cues[cue] = self._add(cue, label_words)
                if nodes_of_cues[cue]:
                    pairs.add((nodes_of_cues[cue], topic))
        self._pairs = pairs
        nodes, topics = np.array(sorted(pairs), np.intp).reshape(-1, 2).T
        # The topics of all nodes in a row, and for each node how many it has and where they begin.
        self._topics = topics
        self._topic_counts = np.bincount(nodes, minlength=len(self._information))
        self._topic_starts = self._topic_counts.cumsum() - self._topic_counts
        self._node_weights = np.array(self._information, np.float32)
        edges = sorted((self._edge(*pair), child) for pair, child in self._children.items())
        # The last edge leads nowhere, and ends every search that would run off the array.
        self._edges, self._targets = np.array([*edges, (np.iinfo(np.int64).max, 0)], np.int64).T.copy()
        # Most steps are first ones, which so need no search.
        self._children_of_root = np.zeros(len(self._stem_ids) + 1, np.int64)
        from_root = self._edges < len(self._children_of_root)
        self._children_of_root[self._edges[from_root]] = self._targets[from_root]
        self.sizes = np.bincount(topics, minlength=len(cues_of_topics))

    def count(self, documents: Sequence[DocumentFeatures]) -> CueCounts:
        rows, nodes, occurrences = self._occurrences(documents)
        # An entry for each topic of each cue that was found.
        counts = self._topic_counts[nodes]
        cue_of = np.arange(len(nodes)).repeat(counts)
        shifts = self._topic_starts[nodes] - (counts.cumsum() - counts)
        topics = self._topics[np.arange(len(cue_of)) + shifts[cue_of]]
        rows = rows[cue_of]
        cells = rows * len(self.sizes) + topics

        tables = np.zeros((3, len(documents) * len(self.sizes)), np.float32)
        distinct, weight, density = tables
        np.add.at(distinct, cells, np.float32(1))
        np.add.at(weight, cells, (np.log1p(occurrences, dtype=np.float32) * self._node_weights[nodes])[cue_of])
        lengths = np.array([len(document.stems) for document in documents], np.float32)
        density[cells] = np.log1p(weight[cells] * (10 / np.sqrt(lengths + 30))[rows])
        return CueCounts(*tables.reshape(3, len(documents), len(self.sizes)))

    def count_documents(self, documents: Sequence[DocumentFeatures], least_cues: int = 1) -> np.ndarray:
        """For each topic, how many of the documents have so many of its cues."""
        counts = np.zeros(len(self.sizes), int)
        for start in range(0, len(documents), _BATCH_SIZE):
            counts += (self.count(documents[start : start + _BATCH_SIZE]).distinct >= least_cues).sum(axis=0)
        return counts

    def is_cue(self, stems: Sequence[str], topic: int) -> bool:
        node = 0
        for stem in stems:
            node = self._children.get((node, self._stem_ids.get(stem, 0)), -1)
        return (node, topic) in self._pairs

    def found_in(self, document: DocumentFeatures, topic: int) -> list[str]:
        """The topic's cues that the document has, the most telling first."""
        _, nodes, _ = self._occurrences([document])
        own = [node for node in nodes.tolist() if (node, topic) in self._pairs]
        return [self._texts[node] for node in sorted(own, key=lambda node: -self._information[node])]

    def _occurrences(self, documents: Sequence[DocumentFeatures]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each distinct document and node, and how often it occurs there. One in the title counts twice."""
        if not self._children or not documents:
            nothing = np.zeros(0, np.intp)
            return nothing, nothing, nothing
        offsets = Offsets(len(document.stems) for document in documents)
        stems = chain.from_iterable(document.stems for document in documents)
        padded = chain(map(self._stem_ids.get, stems, repeat(0)), repeat(0))
        ids = np.fromiter(padded, np.int64, len(offsets) + _LONGEST_CUE)
        starts = ids.nonzero()[0]
        nodes = self._children_of_root[ids[starts]]
        starts = starts[nodes > 0]
        nodes = nodes[nodes > 0]
        all_starts = [starts]
        all_nodes = [nodes]
        # Each document ends with a full stop, which is in no cue. So no match runs into the next document.
        for length in range(1, _LONGEST_CUE):
            following = ids[starts + length]
            may_go_on = following.nonzero()[0]
            if not len(may_go_on):
                break
            wanted = self._edge(nodes[may_go_on], following[may_go_on])
            found = self._edges.searchsorted(wanted)
            goes_on = self._edges[found] == wanted
            starts = starts[may_go_on[goes_on]]
            nodes = self._targets[found[goes_on]]
            all_starts.append(starts)
            all_nodes.append(nodes)
        starts = np.concatenate(all_starts)
        rows = offsets.document_of[starts]
        cells = rows * len(self._information) + np.concatenate(all_nodes)
        title_ends = offsets.starts + [document.title_length for document in documents]
        cells, counts = np.unique(np.concatenate([cells, cells[starts < title_ends[rows]]]), return_counts=True)
        return *np.divmod(cells, len(self._information)), counts

    def _add(self, cue: str, label_words: LabelWords) -> int:
        """Returns its node, or 0 for a cue that cannot be looked for."""
        words = label_words.of(cue)
        weight = label_words.information(words)
        if not weight or len(words) > _LONGEST_CUE or any(word.text == "." for word in words):
            return 0
        node = 0
        for word in words:
            stem = self._stem_ids.setdefault(word.topic_stem, len(self._stem_ids) + 1)
            node = self._children.setdefault((node, stem), len(self._information))
            if node == len(self._information):
                self._information.append(0.0)
        self._information[node] = weight
        self._texts.setdefault(node, cue)
        return node

    def _edge(self, node: np.ndarray | int, stem: np.ndarray | int) -> np.ndarray | int:
        return node * (len(self._stem_ids) + 1) + stem
