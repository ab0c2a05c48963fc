"""A profile's topics, as they are stored: the list, and for each language what tells of them in a text."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from hashlib import sha256
from typing import Any, NamedTuple

import numpy as np

# A label under this language serves in all.
ANY_LANGUAGE = ""


@dataclass
class Topic:
    label: str
    # The ways to write it, by language. Each list starts with the usual one.
    forms: dict[str, list[str]]
    id: str | None = None
    # Places in the list.
    broader: list[int] = field(default_factory=list)
    # How many of the sample's documents have it.
    documents: int = 0

    def forms_in(self, language: str) -> list[str]:
        return [*self.forms.get(language, ()), *self.forms.get(ANY_LANGUAGE, ())]


class Accuracy(NamedTuple):
    """On the tagged documents that learning set aside."""

    documents: int
    hits: int
    given: int
    wanted: int


@dataclass
class TopicList:
    topics: list[Topic]
    # What it was learnt from, if not the text alone: the field with the editors' tags, and `TopicSource.vocabulary_id`.
    tags_field: str | None = None
    vocabulary: str | None = None
    accuracy: Accuracy | None = None

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "TopicList":
        accuracy = stored["accuracy"] and Accuracy(*stored["accuracy"])
        return cls([Topic(**topic) for topic in stored["topics"]], stored["tags_field"], stored["vocabulary"], accuracy)

    def as_json(self) -> dict[str, Any]:
        return vars(self) | {"topics": [vars(topic) for topic in self.topics]}


@dataclass(frozen=True)
class TopicSource:
    """What to learn topics from. With neither a vocabulary nor tags, it is the text alone."""

    vocabulary: Sequence[Topic] = ()
    tags_field: str | None = None
    # The list that is in use. Topics that remain keep their labels, so that links to them last.
    earlier: Sequence[Topic] = ()
    # Whether the user asked for the text alone, and did not merely name nothing else.
    is_text_alone: bool = False

    @cached_property
    def vocabulary_id(self) -> str | None:
        entries = [(topic.label, topic.forms, topic.id, topic.broader) for topic in self.vocabulary]
        return sha256(json.dumps(entries, sort_keys=True).encode()).hexdigest()[:16] if entries else None

    @property
    def is_named(self) -> bool:
        return bool(self.vocabulary or self.tags_field or self.is_text_alone)

    def following(self, earlier: TopicList | None) -> "TopicSource":
        """This source or, if it names nothing, that of the earlier list."""
        if earlier is None:
            return self
        if self.is_named:
            return replace(self, earlier=earlier.topics)
        return TopicSource(earlier.topics if earlier.vocabulary else (), earlier.tags_field, earlier.topics)

    def made(self, found: TopicList | None) -> bool:
        return found is not None and (found.vocabulary, found.tags_field) == (self.vocabulary_id, self.tags_field)


@dataclass
class Associations:
    """A linear model from a document's words to the topics that the sample showed. It holds no document."""

    # The places in the list of the topics that it knows, and the stems that it reads.
    topics: np.ndarray
    stems: list[str]
    idf: np.ndarray
    # A row for each stem and a column for each topic, in 8 bits, and each column's scale.
    of_stems: np.ndarray
    scales: np.ndarray
    # A row for each dimension of a document's vector. `anchors` are common words' vectors in those dimensions, by which
    # a machine whose vectors lie otherwise finds its way to them.
    of_meaning: np.ndarray
    anchors: np.ndarray
    intercepts: np.ndarray
    # A row for each of `evidence.TOPIC_STATISTICS`.
    statistics: np.ndarray
    # What each topic adds to the log-odds that a document has it: a row for those that mention it, and one for others.
    offsets: np.ndarray
    # The log-odds above which a topic is given.
    cut: float
    has_tags: bool

    def as_parts(self) -> dict[str, Any]:
        arrays = {f"associations/{name}.npy": getattr(self, name) for name in self.array_names()}
        return arrays | {"associations.json": {"stems": self.stems, "cut": self.cut, "has_tags": self.has_tags}}

    def renumbered(self, places: Mapping[int, int]) -> "Associations":
        """For the topics that have a new place, and no others."""
        kept = [column for column, topic in enumerate(self.topics.tolist()) if topic in places]
        by_topic = ("of_stems", "scales", "of_meaning", "intercepts", "statistics", "offsets")
        arrays: dict[str, Any] = {name: np.ascontiguousarray(getattr(self, name)[..., kept]) for name in by_topic}
        return replace(
            self, topics=np.array([places[topic] for topic in self.topics[kept].tolist()], np.int32), **arrays
        )

    @classmethod
    def array_names(cls) -> list[str]:
        return [one.name for one in fields(cls) if one.type is np.ndarray]
