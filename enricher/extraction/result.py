"""What extraction gives for one document."""

from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any, NamedTuple


class Keyphrase(NamedTuple):
    label: str
    score: float


class SkipCause(Enum):
    NO_MODEL = auto()
    TOO_LONG = auto()


class Skip(NamedTuple):
    cause: SkipCause
    # For people: the cause with its figures and its remedy.
    reason: str


@dataclass(frozen=True)
class Extraction:
    """A document's keyphrases, best first. A skipped document has none, and a `reason`."""

    phrases: list[Keyphrase] = field(default_factory=list)
    language: str | None = None
    skip: Skip | None = None
    # The ids of the vocabulary rules that shaped it.
    rules: list[str] = field(default_factory=list, repr=False)
    # `topics` and `tree` if the profile has topics, and with `names` also `people`, `organisations` and `places`.
    facets: dict[str, Any] | None = None

    @property
    def keyphrases(self) -> list[str]:
        return [phrase.label for phrase in self.phrases]

    @property
    def scores(self) -> list[float]:
        return [phrase.score for phrase in self.phrases]

    @property
    def status(self) -> str:
        return "skipped" if self.skip else "ok"

    @property
    def reason(self) -> str | None:
        return self.skip.reason if self.skip else None

    @property
    def lacks_model(self) -> bool:
        return self.skip is not None and self.skip.cause is SkipCause.NO_MODEL
