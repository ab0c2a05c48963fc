"""A topic from one edition to the next: its identity, what has changed, and where its old links lead."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from enricher.profile.topics import Topic, TopicList
from enricher.rules.rules import Rules, loose_key
from enricher.topics.tree import SEPARATOR, TopicTree


def match_topics(new: Sequence[Topic], old: Sequence[Topic]) -> dict[int, int]:
    """The index in `old` of each new topic that is there: by its id, or else its label, or else a synonym."""

    def synonyms(topic: Topic) -> list[str]:
        return [loose_key(form) for forms in topic.forms.values() for form in forms]

    matches: dict[int, int] = {}
    for keys_of in (lambda topic: [topic.stable_id], lambda topic: [loose_key(topic.label)], synonyms):
        taken = set(matches.values())
        free = {key: index for index, topic in enumerate(old) if index not in taken for key in keys_of(topic)}
        for index, topic in enumerate(new):
            if not free or index in matches:
                continue
            for key in keys_of(topic):
                if key in free and free[key] not in taken:
                    matches[index] = free[key]
                    taken.add(free[key])
                    break
    return matches


def paths_of(topics: Sequence[Topic], rules: Rules | None = None, language: str = "en") -> list[list[str]]:
    tree = TopicTree(TopicList(list(topics)), rules or Rules(), language)
    return [[SEPARATOR.join(path) for path in tree.node(index).paths] for index in range(len(topics))]


def with_history(new: TopicList, old: Sequence[Topic]) -> TopicList:
    """Each topic that was on the old list keeps its id, and remembers its old labels and paths."""
    topics = list(new.topics)
    paths, old_paths = paths_of(topics), paths_of(old)
    ids = {topic.stable_id for topic in topics}
    for index, old_index in match_topics(topics, old).items():
        topic, was = topics[index], old[old_index]
        if not topic.id and was.stable_id not in ids:
            topic = replace(topic, id=was.stable_id)
        former_labels = {*was.former_labels, was.label} - {topic.label}
        former_paths = {*was.former_paths, *old_paths[old_index]} - set(paths[index])
        topics[index] = replace(topic, former_labels=sorted(former_labels), former_paths=sorted(former_paths))
    return replace(new, topics=topics)


class Change(NamedTuple):
    # Paths. There is no old one for an added topic, and no new one for a dropped topic.
    old: str | None
    new: str | None
    # Of the sample that the topic was learnt from.
    documents: int


@dataclass(frozen=True)
class Changes:
    """Each list has its largest topics first."""

    added: list[Change]
    dropped: list[Change]
    # Also those that were renamed.
    moved: list[Change]

    @classmethod
    def between(cls, old: Sequence[Topic], new: Sequence[Topic]) -> "Changes":
        matches = match_topics(new, old)
        old_paths, paths = paths_of(old), paths_of(new)
        added, moved = [], []
        for index, topic in enumerate(new):
            if index not in matches:
                added.append(Change(None, paths[index][0], topic.documents))
            elif set(old_paths[matches[index]]) != set(paths[index]):
                moved.append(Change(old_paths[matches[index]][0], paths[index][0], topic.documents))
        kept = set(matches.values())
        dropped = [Change(old_paths[n][0], None, topic.documents) for n, topic in enumerate(old) if n not in kept]
        return cls(*(sorted(one, key=lambda change: -change.documents) for one in (added, dropped, moved)))


@dataclass(frozen=True)
class Redirects:
    """From what an edition or a rule has replaced, to what documents have now."""

    labels: dict[str, str]
    paths: dict[str, str]

    @classmethod
    def of(cls, topics: Sequence[Topic], rules: Rules, language: str) -> "Redirects":
        tree = TopicTree(TopicList(list(topics)), rules, language)
        shown = [tree.node(index).label for index in range(len(topics))]
        shown_paths = paths_of(topics, rules, language)
        labels: dict[str, str] = {}
        paths: dict[str, str] = {}
        for topic, label, now, listed in zip(topics, shown, shown_paths, paths_of(topics), strict=True):
            if label:
                labels |= dict.fromkeys([*topic.former_labels, topic.label], label)
                paths |= dict.fromkeys([*topic.former_paths, *listed], now[0])
        # A rule's label may itself have been renamed since.
        for rule in rules.all:
            if rule.kind == "merge" and not rule.is_pattern and rule.label in tree.indices_by_label:
                labels.setdefault(rule.phrase, rule.label)
        # What another topic has taken over leads to that topic.
        in_use, paths_in_use = set(shown), {path for own in shown_paths for path in own}
        return cls(
            {old: new for old, new in labels.items() if old not in in_use},
            {old: new for old, new in paths.items() if old not in paths_in_use},
        )

    def follow(self, value: str, tree: TopicTree) -> str:
        """For a label or a path. `tree` is today's."""
        if SEPARATOR not in value:
            return self.labels.get(value, value)
        if value in self.paths:
            return self.paths[value]
        # Nothing records the paths of a withdrawn rule or an undone edition, but their last step names the topic.
        label = value.rpartition(SEPARATOR)[2]
        topics = tree.indices_by_label.get(self.labels.get(label, label), ())
        paths = [SEPARATOR.join(path) for topic in topics for path in tree.node(topic).paths]
        return paths[0] if paths and value not in paths else value
