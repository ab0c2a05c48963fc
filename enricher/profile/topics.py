"""A profile's topics, as they are stored: the list, and for each language a linear model from words to topics."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from hashlib import sha256
from typing import Any, NamedTuple
from urllib.parse import urlsplit

import numpy as np

# A label under this language serves in all.
ANY_LANGUAGE = ""
# Between the two topics after which a heading is named.
HEADING_JOINER = " & "
_USUAL_DEVIATION = 0.08


@dataclass
class RelatedTerms:
    """What the subject scheme, or an LLM, knows of a topic in one language."""

    # Further ways to write it. They are looked for, but are no part of the user's list.
    synonyms: list[str] = field(default_factory=list)
    # Words that a text on this topic often uses, and the labels of its narrower subjects.
    cues: list[str] = field(default_factory=list)
    narrower: list[str] = field(default_factory=list)
    # The ways to write it that often mean something else.
    ambiguous: list[str] = field(default_factory=list)


@dataclass
class Topic:
    label: str
    # The ways to write it, by language. Each list starts with the usual one.
    forms: dict[str, list[str]]
    id: str | None = None
    # Indices into the list.
    broader: list[int] = field(default_factory=list)
    # How many of the sample's documents have it.
    documents: int = 0
    related: dict[str, RelatedTerms] = field(default_factory=dict)
    # A heading only groups other topics. It is in the tree, but never among a document's topics.
    is_heading: bool = False
    # A person or a place is a topic only of a document that mentions it.
    needs_mention: bool = False
    # Whether an LLM made up its label, which no document then need hold.
    is_coined: bool = False
    # What earlier editions called it, and where they had it in the tree.
    former_labels: list[str] = field(default_factory=list)
    former_paths: list[str] = field(default_factory=list)

    @property
    def stable_id(self) -> str:
        """The same in every edition: the vocabulary's id, or else one made of the topic's first label."""
        return self.id or "t" + sha256(self.label.encode()).hexdigest()[:11]

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Topic":
        topic = cls(**stored)
        topic.related = {code: RelatedTerms(**terms) for code, terms in stored.get("related", {}).items()}
        return topic

    def as_json(self) -> dict[str, Any]:
        related = {code: vars(terms) for code, terms in self.related.items()}
        return vars(self) | {"related": related}

    def forms_in(self, language: str) -> list[str]:
        return [*self.forms.get(language, ()), *self.forms.get(ANY_LANGUAGE, ())]


class Accuracy(NamedTuple):
    """On the tagged documents that learning set aside."""

    documents: int
    hits: int
    given: int
    wanted: int


class Threshold(NamedTuple):
    """What editors have taught of a topic: the model's threshold for it is kept between these scores."""

    least: float
    most: float

    @classmethod
    def never(cls) -> "Threshold":
        return cls(1.0, 1.0)


@dataclass
class TopicList:
    topics: list[Topic]
    # What it was learnt from, if not the text alone: the field with the editors' tags, and `TopicSource.vocabulary_id`.
    tags_field: str | None = None
    vocabulary: str | None = None
    accuracy: Accuracy | None = None
    # Whether a document with a topic also has the broader ones among its topics, and not only in its tree.
    gives_broader: bool = False
    # By the topics' stable ids.
    thresholds: dict[str, Threshold] = field(default_factory=dict)

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "TopicList":
        topic_list = cls(**stored)
        topic_list.topics = [Topic.from_json(topic) for topic in stored["topics"]]
        topic_list.accuracy = stored["accuracy"] and Accuracy(*stored["accuracy"])
        topic_list.thresholds = {id_: Threshold(*pair) for id_, pair in topic_list.thresholds.items()}
        return topic_list

    def as_json(self) -> dict[str, Any]:
        return vars(self) | {"topics": [topic.as_json() for topic in self.topics]}


@dataclass
class TopicModel:
    """What scores some of a list's topics. It stays as it was learnt, so that later editions shift no score."""

    # The start of the names of its parts in the profile.
    prefix: str
    # The list that it was learnt with, and for each of those the stable id of the topic that it gives, if any.
    topics: list[Topic]
    gives: list[str | None]

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "TopicModel":
        return cls(stored["prefix"], [Topic.from_json(topic) for topic in stored["topics"]], stored["gives"])

    def has_part(self, name: str) -> bool:
        """A classifier's parts are named PREFIX + LANGUAGE + "/associations..."."""
        within_language = name.removeprefix(self.prefix).partition("/")[2]
        return name.startswith(self.prefix) and within_language.startswith("associations")

    def as_json(self) -> dict[str, Any]:
        return vars(self) | {"topics": [topic.as_json() for topic in self.topics]}


@dataclass(frozen=True)
class LLMEndpoint:
    """An OpenAI-compatible API, by its base URL. It is never stored."""

    url: str
    model: str
    api_key: str | None = field(default=None, repr=False)

    def __str__(self) -> str:
        """Without what the URL may hold of credentials."""
        return f"the LLM at {urlsplit(self.url).netloc.rpartition('@')[2]}"

    @property
    def completions_url(self) -> str:
        parts = urlsplit(self.url)
        path = parts.path.rstrip("/").removesuffix("/chat/completions")
        return parts._replace(path=f"{path}/chat/completions").geturl()


@dataclass(frozen=True)
class TopicSource:
    """What to learn topics from. With neither a vocabulary nor tags, it is the text alone."""

    vocabulary: Sequence[Topic] = ()
    tags_field: str | None = None
    # The list that is in use. Topics that remain keep their labels, so that links to them last.
    earlier: Sequence[Topic] = ()
    # Whether the user asked for the text alone, and did not merely name nothing else.
    is_text_alone: bool = False
    # It edits a list that is learnt from the text alone.
    llm: LLMEndpoint | None = None

    @cached_property
    def vocabulary_id(self) -> str | None:
        if not self.vocabulary:
            return None
        entries = [(topic.label, topic.forms, topic.id, topic.broader) for topic in self.vocabulary]
        return sha256(json.dumps(entries, sort_keys=True).encode()).hexdigest()[:16]

    @property
    def is_named(self) -> bool:
        return bool(self.vocabulary or self.tags_field or self.is_text_alone)

    def following(self, earlier: TopicList | None) -> "TopicSource":
        """This source or, if it names nothing, that of the earlier list."""
        if earlier is None:
            return self
        if self.is_named:
            return replace(self, earlier=earlier.topics)
        vocabulary = earlier.topics if earlier.vocabulary else ()
        return replace(self, vocabulary=vocabulary, tags_field=earlier.tags_field, earlier=earlier.topics)

    def made(self, found: TopicList | None) -> bool:
        return found is not None and (found.vocabulary, found.tags_field) == (self.vocabulary_id, self.tags_field)


class Domain(NamedTuple):
    """What tells a text of the sample's field from another. See `topics/domain.py`."""

    # The mean number of words.
    document_length: float
    threshold: float


@dataclass
class Associations:
    """A ridge classifier from a document's words to the topics that the sample showed. It holds no document."""

    # The indices of the topics that it knows, and the stems that it reads.
    topics: np.ndarray
    stems: list[str]
    idf: np.ndarray
    # A row for each stem and a column for each topic, in 8 bits, and each column's scale.
    of_stems: np.ndarray
    scales: np.ndarray
    # A row for each dimension of a document's vector. `anchors` are common words' vectors in those dimensions. With
    # them, a machine whose vectors have other axes maps its own onto these.
    of_meaning: np.ndarray
    anchors: np.ndarray
    intercepts: np.ndarray
    # A row for each of `features.TOPIC_STATISTICS`.
    statistics: np.ndarray
    # Each topic's bias in log-odds: a row for the documents that mention it, and one for the others.
    offsets: np.ndarray
    # The threshold, in log-odds, above which a topic is given.
    cut: float
    has_tags: bool
    # How many documents it was fitted on.
    documents: int
    # The means and the standard deviations of `topics/baselines.py`.
    baselines: np.ndarray
    # Only a learnt list has one.
    domain: Domain | None = None
    # How far a document's topics hold each other back, from 0 for not at all to 1 for a softmax.
    competition: float = 0
    # Only with tags: what they add to the shipped weights, by feature.
    adjustments: dict[str, float] = field(default_factory=dict)

    @classmethod
    def from_parts(cls, stored: dict[str, Any], arrays: dict[str, Any], sample_size: int) -> "Associations":
        values: dict[str, Any] = {"documents": sample_size} | stored | arrays
        associations = cls(**values)
        associations.domain = associations.domain and Domain(*associations.domain)
        if associations.baselines is None:
            # Format 2 has no cues, and of the baselines only each label's mean closeness, its last statistic.
            associations.baselines = np.zeros((2, 3, len(associations.topics)), np.float32)
            associations.baselines[0, 0] = associations.statistics[-1]
            associations.baselines[1] = _USUAL_DEVIATION
        return associations

    def as_parts(self) -> dict[str, Any]:
        arrays = {f"associations/{name}.npy": getattr(self, name) for name in self.array_names()}
        others = {name: value for name, value in vars(self).items() if name not in self.array_names()}
        return arrays | {"associations.json": others}

    def renumbered(self, indices: Mapping[int, int]) -> "Associations":
        """For the topics that have a new index, and no others."""
        kept = [column for column, topic in enumerate(self.topics.tolist()) if topic in indices]
        arrays: dict[str, Any] = {"topics": np.array([indices[topic] for topic in self.topics[kept]], np.int32)}
        for name in ("of_stems", "scales", "of_meaning", "intercepts", "statistics", "offsets", "baselines"):
            arrays[name] = np.ascontiguousarray(getattr(self, name)[..., kept])
        return replace(self, **arrays)

    @classmethod
    def array_names(cls) -> list[str]:
        return [one.name for one in fields(cls) if one.type is np.ndarray]
