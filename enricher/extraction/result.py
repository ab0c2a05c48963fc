"""What extraction gives for one document."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple


class Keyphrase(NamedTuple):
    label: str
    score: float


@dataclass(frozen=True)
class Extraction:
    """A document's keyphrases, best first. A skipped document has none, and a `reason`."""

    phrases: list[Keyphrase] = field(default_factory=list)
    language: str | None = None
    reason: str | None = None
    # Whether it was read with no tagger, though its language has one that could be installed.
    lacks_model: bool = field(default=False, repr=False, kw_only=True)
    # The ids of the vocabulary rules that shaped it.
    rules: list[str] = field(default_factory=list, repr=False)
    # `topics` and `tree` if the profile has topics, and with `names` also `people`, `organisations` and `places`.
    facets: dict[str, Any] | None = None
    # One for each of `facets["topics"]`, from 0 to 1.
    topic_scores: list[float] = field(default_factory=list, repr=False)
    # What the topics were made of, before the tree added the broader ones: `topics.tree.Scores`.
    assigned: Mapping[int | str, float] = field(default_factory=dict, repr=False, compare=False, kw_only=True)
    # The digest of the editor's correction that it has.
    correction: str | None = field(default=None, repr=False, kw_only=True)

    @property
    def keyphrases(self) -> list[str]:
        return [phrase.label for phrase in self.phrases]

    @property
    def scores(self) -> list[float]:
        return [phrase.score for phrase in self.phrases]

    @property
    def status(self) -> str:
        return "skipped" if self.reason else "ok"
