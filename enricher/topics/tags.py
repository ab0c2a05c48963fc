"""Find what people have said of a document, in its tags or in a correction, among the topics of a list."""

from collections.abc import Sequence

from enricher.profile.topics import Topic
from enricher.rules.rules import loose_key


def indices_by_name(topics: Sequence[Topic]) -> dict[str, int]:
    """A tag may be a topic's id, its label or a synonym, in that order of precedence."""
    indices: dict[str, int] = {}
    for index, topic in enumerate(topics):
        if topic.id:
            indices.setdefault(topic.id, index)
    for index, topic in enumerate(topics):
        indices.setdefault(loose_key(topic.label), index)
    for index, topic in enumerate(topics):
        for forms in topic.forms.values():
            for form in forms:
                indices.setdefault(loose_key(form), index)
    return indices


def find_tags(tags: Sequence[str], indices: dict[str, int]) -> list[int]:
    found = (indices.get(tag, indices.get(loose_key(tag))) for tag in tags)
    return list(dict.fromkeys(index for index in found if index is not None))


def rule_topic_id(label: str) -> str:
    return f"rule {loose_key(label)}"


def indices_by_id(topics: Sequence[Topic]) -> dict[str, int]:
    """Also by the id that a topic had if a rule added it before it was learnt, or the other way round."""
    indices = {topic.stable_id: index for index, topic in enumerate(topics)}
    for index, topic in enumerate(topics):
        indices.setdefault(rule_topic_id(topic.label), index)
        indices.setdefault(Topic(topic.label, {}).stable_id, index)
    return indices
