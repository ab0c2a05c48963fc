"""Which documents an edition can change, told by the topics that they have and by the words of their text."""

from collections.abc import Iterator
from typing import NamedTuple

from enricher.profile.profile import Profile
from enricher.profile.topics import Threshold, Topic, TopicList
from enricher.rules.rules import Rules
from enricher.subjects.scheme import split_qualifier
from enricher.topics.tree import TopicTree

_UNTAUGHT = Threshold(0, 1)
_OF_TOPICS = ("topic_list.json", "topic_models.json", "/associations")


class Reach(NamedTuple):
    # The documents that have one of these topics may lose it, or have it elsewhere in the tree.
    labels: frozenset[str] = frozenset()
    # Those with one of these phrases may gain a topic.
    phrases: frozenset[str] = frozenset()

    def joined(self, other: "Reach") -> "Reach":
        return Reach(self.labels | other.labels, self.phrases | other.phrases)


def reach_between(old: Profile, new: Profile, rules: Rules, language: str) -> Reach | None:
    """None if any document may change."""
    if old.topic_list is None or new.topic_list is None or _other_parts(old) != _other_parts(new):
        return None
    if (old.topic_list.tags_field, old.topic_list.gives_broader) != (
        new.topic_list.tags_field,
        new.topic_list.gives_broader,
    ):
        return None
    before, after = _Edition(old, old.topic_list, rules, language), _Edition(new, new.topic_list, rules, language)
    labels = set()
    for id_, index in before.indices.items():
        node = before.tree.node(index)
        is_same = id_ in after.indices and after.tree.node(after.indices[id_]) == node
        if node.label and not (is_same and before.scorer(id_) == after.scorer(id_) and after.keeps(id_, before)):
            labels.add(node.label)
    phrases: set[str] = set()
    for id_, index in after.indices.items():
        is_same = id_ in before.indices and before.scorer(id_) == after.scorer(id_)
        was_hidden = is_same and before.tree.node(before.indices[id_]).label is None and after.tree.node(index).label
        if was_hidden or not (is_same and before.keeps(id_, after)):
            phrases.update(after.phrases(id_))
    # With tags, the classifier gives topics that have no words of their own in the text.
    if phrases and new.topic_list.tags_field:
        return None
    return Reach(frozenset(labels), frozenset(phrases))


class _Edition:
    def __init__(self, profile: Profile, topic_list: TopicList, rules: Rules, language: str) -> None:
        self.tree = TopicTree(topic_list, rules, language)
        self.indices = {topic.stable_id: index for index, topic in enumerate(topic_list.topics)}
        self._thresholds = topic_list.thresholds
        # For each topic, the checksums of its classifier's parts, and the topic as that classifier knows it.
        self._scorers: dict[str, tuple[list[int], Topic]] = {}
        checksums = sorted(profile.checksums().items())
        for model in profile.topic_models():
            own = [checksum for name, checksum in checksums if model.has_part(name)]
            for id_, topic in zip(model.gives, model.topics, strict=True):
                if id_:
                    self._scorers[id_] = own, topic

    def scorer(self, id_: str) -> object:
        """Equal if two editions give a topic the same scores."""
        if id_ not in self._scorers:
            return None
        checksums, topic = self._scorers[id_]
        return checksums, topic.forms, topic.related

    def keeps(self, id_: str, other: "_Edition") -> bool:
        """Whether its threshold for a topic lets through every score that the other's does."""
        own, theirs = self._thresholds.get(id_, _UNTAUGHT), other._thresholds.get(id_, _UNTAUGHT)
        return own.least <= theirs.least and own.most <= theirs.most

    def phrases(self, id_: str) -> Iterator[str]:
        _, topic = self._scorers.get(id_, (None, self.tree.topics[self.indices[id_]]))
        for forms in topic.forms.values():
            yield from (split_qualifier(form)[0] for form in forms)
        for terms in topic.related.values():
            yield from (split_qualifier(form)[0] for form in (*terms.synonyms, *terms.cues, *terms.narrower))


def _other_parts(profile: Profile) -> dict[str, int]:
    checksums = profile.checksums()
    return {name: checksums[name] for name in checksums if not any(mark in name for mark in _OF_TOPICS)}
