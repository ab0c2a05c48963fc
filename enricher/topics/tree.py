"""A document's topics as facets: their labels under the user's rules, and their paths from the broadest topic down."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import islice
from typing import Any, NamedTuple

from enricher.profile.topics import TopicList
from enricher.rules.rules import Rules, loose_key
from enricher.topics.corrections import Verdict
from enricher.topics.tags import indices_by_id

# As InstantSearch's hierarchical menu reads it. The mapping has a field for each level.
SEPARATOR = " > "
LEVELS = 8
MOST_TOPICS = 12
_MOST_PATHS = 3
# Best first, each by its index in the list. An editor's topic that the list no longer has goes by its label.
Scores = Mapping[int | str, float]


class Node(NamedTuple):
    """A topic in the tree, after the rules."""

    # None if a rule blocks it.
    label: str | None
    paths: list[tuple[str, ...]]
    # What it adds to a document's `topics`: its label unless it is a heading, and in a learnt list the broader ones.
    topics: list[str]
    rules: frozenset[str]


@dataclass
class DocumentFacets:
    # By the name of their field, such as `topics` and `tree`.
    values: dict[str, Any] = field(default_factory=dict)
    # One for each of the topics.
    topic_scores: list[float] = field(default_factory=list)
    # The ids of the rules that shaped them.
    rules: set[str] = field(default_factory=set)
    # What they were made of.
    scores: Scores = field(default_factory=dict)


def as_step(label: str) -> str:
    """A label as a path has it."""
    return label.replace(SEPARATOR, " › ")


class TopicTree:
    def __init__(self, topic_list: TopicList, rules: Rules, language: str, min_score: float = 0) -> None:
        self.topics = topic_list.topics
        self._gives_broader = topic_list.gives_broader
        self._rules = rules
        self._language = language
        self._min_score = min_score
        self.node = lru_cache(maxsize=20_000)(self._node)

    def facets(self, scores: Mapping[int, float] | Scores) -> DocumentFacets:
        """For a document's topics, best first. A broader topic scores as the best of those that bring it."""
        labels: dict[str, float] = {}
        levels: list[dict[str, None]] = [{}, {}]
        applied: set[str] = set()
        for topic, exact_score in scores.items():
            score = round(exact_score, 3)
            if score < self._min_score:
                break
            node = self.node(topic)
            applied |= node.rules
            new = [label for label in node.topics if label not in labels]
            if len(labels) + len(new) > MOST_TOPICS:
                continue
            labels.update(dict.fromkeys(new, score))
            for path in node.paths:
                for depth in range(len(path)):
                    if depth == len(levels):
                        levels.append({})
                    levels[depth][SEPARATOR.join(path[: depth + 1])] = None
        tree = {f"lvl{depth}": list(level) for depth, level in enumerate(levels)}
        return DocumentFacets(
            {"topics": list(labels), "tree": tree}, list(labels.values()), applied, dict(scores.items())
        )

    def corrected(self, scores: Scores, verdicts: Sequence[Verdict]) -> DocumentFacets:
        """A topic that is wrong goes, with those that would bring it back as their broader one."""
        corrected: dict[int | str, float] = {}
        wrong = set()
        applied: set[str] = set()
        for verdict in verdicts:
            topic = self.topic_of(verdict)
            if topic is None:
                continue
            if verdict.is_right:
                corrected[topic] = 1.0
            else:
                wrong.add(self.node(topic).label)
        for topic, score in scores.items():
            node = self.node(topic)
            if wrong.isdisjoint(node.topics):
                corrected.setdefault(topic, score)
            else:
                # A merge or a move may be why it goes.
                applied |= node.rules
        facets = self.facets(corrected)
        facets.rules |= applied
        return facets

    def topic_of(self, verdict: Verdict) -> int | str | None:
        return self._by_id.get(verdict.topic, verdict.label or None)

    def label_of(self, verdict: Verdict) -> str | None:
        topic = self.topic_of(verdict)
        return None if topic is None else self.node(topic).label

    def _node(self, topic: int | str) -> Node:
        applied: set[str] = set()
        label, index = self._shown(topic, applied)
        if label is None:
            return Node(None, [], [], frozenset(applied))
        paths = []
        topics = [] if index is not None and self.topics[index].is_heading else [label]
        for whole in islice(self._paths(label, index, (), applied), _MOST_PATHS):
            # Of a deeper path, the broadest levels and the topic itself.
            broader = whole[:-1][: LEVELS - 1]
            paths.append(tuple(map(as_step, (*broader, whole[-1]))))
            if self._gives_broader:
                topics += [step for step in reversed(broader) if step in self._topic_labels]
        return Node(label, paths, list(dict.fromkeys(topics)), frozenset(applied))

    def _shown(self, topic: int | str, applied: set[str]) -> tuple[str | None, int | None]:
        """A topic's label after the rules, and the index of the topic whose broader ones it has."""
        if isinstance(topic, int):
            index: int | None = topic
        else:
            index = self._by_key.get(loose_key(topic, self._language))
        label = str(topic) if index is None else self.topics[index].label
        rule = self._rules.changing(label, self._language)
        if not rule:
            return label, index
        applied.add(rule.id)
        if not rule.label:
            return None, index
        return rule.label, self._by_key.get(loose_key(rule.label, self._language), index)

    def _paths(
        self, label: str | None, index: int | None, below: tuple[str, ...], applied: set[str], depth: int = 0
    ) -> Iterator[tuple[str, ...]]:
        """A blocked topic is left out, and a circle that rules have made ends where it would close."""
        path = below
        if label and label not in below:
            path = (label, *below)
        broader = self._broader(label, index, applied)
        if not broader or depth > 4 * LEVELS:
            yield path
            return
        for parent in broader:
            yield from self._paths(*self._shown(parent, applied), path, applied, depth + 1)

    def _broader(self, label: str | None, index: int | None, applied: set[str]) -> Sequence[int | str]:
        """The topics directly above one: by their indices, or by the label that a move names."""
        names = [label] if label else []
        broader: Sequence[int | str] = ()
        if index is not None:
            names.append(self.topics[index].label)
            broader = self.topics[index].broader
        moves = [move for name in names if (move := self._rules.moving(name, self._language))]
        if not moves:
            return broader
        applied.update(move.id for move in moves)
        return [moves[0].label] if moves[0].label else []

    def is_its_own_ancestor(self, label: str) -> bool:
        start = self._shown(label, set())
        waiting = [start]
        for topic in waiting:
            for parent in self._broader(*topic, set()):
                shown = self._shown(parent, set())
                # A topic that its parent was merged into is no circle.
                if shown == start and topic != start:
                    return True
                if shown not in waiting:
                    waiting.append(shown)
        return False

    @cached_property
    def indices_by_label(self) -> dict[str, list[int]]:
        """Each label that the rules leave, with the topics that are shown by it."""
        indices: dict[str, list[int]] = {}
        for topic in range(len(self.topics)):
            label, _ = self._shown(topic, set())
            if label:
                indices.setdefault(label, []).append(topic)
        return indices

    @cached_property
    def _topic_labels(self) -> set[str]:
        """The labels, after the rules, that are topics and not mere headings."""
        labels = set()
        for topic in range(len(self.topics)):
            label, index = self._shown(topic, set())
            if label and index is not None and not self.topics[index].is_heading:
                labels.add(label)
        return labels

    @cached_property
    def _by_id(self) -> dict[str, int]:
        return indices_by_id(self.topics)

    @cached_property
    def _by_key(self) -> dict[str, int]:
        indices: dict[str, int] = {}
        for index, topic in enumerate(self.topics):
            indices.setdefault(loose_key(topic.label, self._language), index)
        return indices
