"""One vocabulary rule, and when two phrases are the same to it."""

import re
from dataclasses import dataclass
from functools import cached_property
from hashlib import blake2b
from typing import Literal

from enricher import models

Kind = Literal["block", "protect", "merge", "move", "topic"]
SEPARATORS = re.compile(r"[\s-]+")
WILDCARD = "*"


@dataclass(frozen=True)
class Rule:
    kind: Kind
    phrase: str
    # What a document shows in its place, or None if it is blocked. For a move, the broader topic, if any.
    label: str | None
    line: int
    is_pattern: bool = False
    # Of a topic.
    synonyms: tuple[str, ...] = ()

    @cached_property
    def key(self) -> str:
        return " ".join(SEPARATORS.split(self.phrase.lower())) if self.is_pattern else loose_key(self.phrase)

    @cached_property
    def id(self) -> str:
        """A document records the ids of the rules that shaped its facets."""
        return blake2b(ascii((self.kind, self.key, self.label, *self.synonyms)).encode(), digest_size=6).hexdigest()

    def __str__(self) -> str:
        if self.kind == "topic":
            return f"topic: {', '.join((self.phrase, *self.synonyms))}"
        has_arrow = self.kind in ("merge", "move")
        return (
            f"{self.kind}: {self.phrase} => {self.label or ''}".strip() if has_arrow else f"{self.kind}: {self.phrase}"
        )


def loose_key(phrase: str, language: str | None = None) -> str:
    """Equal for phrases that differ only in case, hyphens, spaces, number or national spelling."""
    return models.open_inflection(language or "en").phrase_key(phrase)


def escaped(label: str) -> str:
    """A label as a rules file must write it."""
    return re.sub(r'[\\,*;="#>]', r"\\\g<0>", label)
