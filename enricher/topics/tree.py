"""A document's topics as facets: their labels under the user's rules, and their paths from the broadest topic down."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import islice
from typing import NamedTuple

from enricher.profile.topics import Topic
from enricher.rules.rules import Rules, loose_key

# As InstantSearch's hierarchical menu reads it. The mapping has a field for each level.
SEPARATOR = " > "
LEVELS = 8
_MOST_PATHS = 3


class Placed(NamedTuple):
    # None if a rule blocks it.
    label: str | None
    paths: list[tuple[str, ...]]
    rules: frozenset[str]


class TopicTree:
    def __init__(self, topics: Sequence[Topic], rules: Rules, language: str) -> None:
        self._topics, self._rules, self._language = topics, rules, language
        self.placed = lru_cache(maxsize=20_000)(self._place)

    def facets(self, topics: Iterable[int]) -> tuple[dict[str, object], set[str]]:
        """The `topics` and the `tree` of a document, and the ids of the rules that shaped them."""
        found = [self.placed(topic) for topic in topics]
        levels: list[dict[str, None]] = [{}, {}]
        for path in (path for one in found for path in one.paths):
            levels += [{} for _ in range(len(path) - len(levels))]
            for depth in range(len(path)):
                levels[depth][SEPARATOR.join(path[: depth + 1])] = None
        labels = list(dict.fromkeys(one.label for one in found if one.label))
        tree = {f"lvl{depth}": list(level) for depth, level in enumerate(levels)}
        return {"topics": labels, "tree": tree}, {rule for one in found for rule in one.rules}

    def _place(self, topic: int) -> Placed:
        applied: set[str] = set()
        label, place = self._shown(topic, applied)
        if label is None:
            return Placed(None, [], frozenset(applied))
        paths = islice(self._paths(label, place, (), applied), _MOST_PATHS)
        # Of a deeper path, the broadest levels and the topic itself.
        cut = [tuple(step.replace(SEPARATOR, " › ") for step in (*path[:-1][: LEVELS - 1], path[-1])) for path in paths]
        return Placed(label, cut, frozenset(applied))

    def _shown(self, topic: int | str, applied: set[str]) -> tuple[str | None, int | None]:
        """A topic's label after the rules, and the place in the list of the topic whose broader ones it has."""
        place = topic if isinstance(topic, int) else self._by_key.get(loose_key(topic, self._language))
        label = str(topic) if place is None else self._topics[place].label
        if not (rule := self._rules.changing(label, self._language)):
            return label, place
        applied.add(rule.id)
        return rule.label, self._by_key.get(loose_key(rule.label, self._language), place) if rule.label else place

    def _paths(
        self, label: str | None, place: int | None, below: tuple[str, ...], applied: set[str], depth: int = 0
    ) -> Iterator[tuple[str, ...]]:
        """A blocked topic is left out, and a circle that rules have made ends where it would close."""
        path = (label, *below) if label and label not in below else below
        broader: Sequence[int | str] = () if place is None else self._topics[place].broader
        names = [label, None if place is None else self._topics[place].label]
        if moves := [move for name in names if name and (move := self._rules.moving(name, self._language))]:
            applied.update(move.id for move in moves)
            broader = [moves[0].label] if moves[0].label else []
        if not broader or depth > 4 * LEVELS:
            yield path
            return
        for parent in broader:
            yield from self._paths(*self._shown(parent, applied), path, applied, depth + 1)

    @cached_property
    def _by_key(self) -> dict[str, int]:
        return {
            loose_key(topic.label, self._language): place for place, topic in reversed(list(enumerate(self._topics)))
        }
