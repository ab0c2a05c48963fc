"""The kinds of facet: how each filters by a value, and lists its values."""

import re
from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from datetime import date
from typing import ClassVar

from enricher.errors import InputError
from enricher.index.cluster import Json
from enricher.index.keyword_field import KeywordField
from enricher.index.our_fields import LANGUAGE_PREFIX
from enricher.nlp.languages import get_language
from enricher.search.label_filter import LONGEST_PATTERN, literally, or_ending_in, starting_as
from enricher.search.synonyms import Synonyms
from enricher.search.variants import Variants
from enricher.topics.tree import SEPARATOR as PATH_SEPARATOR

# Each shard reports this many values at least. Looking up many more labels would cost more than the counting.
_LEAST_SHARD_SIZE = 60
_MOST_NARROWER_TOPICS = 5000
_ERROR = "doc_count_error_upper_bound"
_PERIOD = re.compile(r"(\d{4})(?:-(\d\d)(?:-(\d\d))?)?", re.A)


@dataclass(frozen=True)
class Value:
    # What to filter by. For a topic, its path.
    value: str
    label: str
    count: int
    has_narrower: bool = False
    # What the reader's letters were found in, if that may not be the label.
    synonym: str | None = None
    # False if some shard had it too seldom to report it.
    is_exact: bool = True


@dataclass(frozen=True)
class Listing:
    """Which of a facet's values are wanted, the commonest first."""

    size: int
    offset: int = 0
    # The start of a word in the label.
    find: str = ""
    # The path of a broader topic.
    under: str = ""
    # All of a tree's topics in one list, as `find` gives them.
    at_any_level: bool = False
    # False for a caller that needs only a few common values. They may come from a sample, and need `exact_values`.
    is_exact: bool = True

    @property
    def depth(self) -> int:
        """One more than is shown, which tells whether there are more."""
        return self.offset + self.size + 1


@dataclass(frozen=True)
class Dimension(ABC):
    name: str
    title: str
    kind: ClassVar[str] = "list"
    # Whether two chosen values mean either, unless the search says otherwise.
    means_any: ClassVar[bool] = True

    @abstractmethod
    def having(self, value: str) -> Json: ...

    @abstractmethod
    def aggregations(self, listing: Listing, variants: Variants) -> Json: ...

    @abstractmethod
    def values(self, reply: Json, listing: Listing) -> list[Value]:
        """From the start of the list, given the reply to `aggregations`."""

    def label_of(self, value: str) -> str:
        return value

    def in_order(self, values: list[Value]) -> list[Value]:
        return sorted(values, key=lambda one: -one.count)

    def _values_in(self, terms: Json) -> list[Value]:
        return [
            Value(one["key"], self.label_of(one["key"]), one["doc_count"], is_exact=not one.get(_ERROR))
            for one in terms.get("buckets", [])
            if one["key"]
        ]


@dataclass(frozen=True)
class Labels(Dimension):
    field: KeywordField

    def having(self, value: str) -> Json:
        return self.field.having(value)

    def aggregations(self, listing: Listing, variants: Variants) -> Json:
        return {"values": _terms(self.field, listing.depth, listing.find and starting_as(listing.find, variants))}

    def values(self, reply: Json, listing: Listing) -> list[Value]:
        return self._values_in(reply["values"])


@dataclass(frozen=True)
class Phrases(Labels):
    """The index lists them in lower case."""

    # The subfield that holds their words, if it is mapped.
    words: str | None = None
    means_any = False


@dataclass(frozen=True)
class Languages(Labels):
    """Its values are codes, and its labels their names."""

    def having(self, value: str) -> Json:
        return self.field.having(LANGUAGE_PREFIX + value)

    def label_of(self, value: str) -> str:
        return get_language(value).name

    def values(self, reply: Json, listing: Listing) -> list[Value]:
        counts = {key.removeprefix(LANGUAGE_PREFIX): count for key, count in counts_in(reply["values"]).items()}
        return [Value(code, self.label_of(code), count) for code, count in counts.items()]


@dataclass(frozen=True)
class Topics(Dimension):
    field: KeywordField
    levels: list[KeywordField]
    synonyms: Synonyms
    kind = "tree"

    def having(self, value: str) -> Json:
        """A path means that place in the tree, and a bare label that topic wherever it is."""
        depth = value.count(PATH_SEPARATOR)
        return {"bool": {"should": [field.having(value) for field in (*self.levels[depth : depth + 1], self.field)]}}

    def label_of(self, value: str) -> str:
        return value.rpartition(PATH_SEPARATOR)[2]

    def pattern(self, find: str, variants: Variants) -> str:
        """For the labels and paths of the topics that these letters find, by a synonym too."""
        return or_ending_in(starting_as(find, variants, rest="[^>]*"), self.synonyms.starting_as(find))

    def aggregations(self, listing: Listing, variants: Variants) -> Json:
        if listing.find or listing.at_any_level:
            include = listing.find and self.pattern(listing.find, variants)
            fields = [*self.levels, self.field]
            return {f"found{place}": _terms(field, listing.depth, include) for place, field in enumerate(fields)}
        depth = listing.under.count(PATH_SEPARATOR) + 1 if listing.under else 0
        below = literally(listing.under + PATH_SEPARATOR) + ".*" if listing.under else None
        if below and len(below) > LONGEST_PATTERN:
            raise InputError("under: no topic has so long a path.")
        sizes = {"level": listing.depth, "narrower": _MOST_NARROWER_TOPICS}
        levels = zip(sizes.items(), self.levels[depth:], strict=False)
        flat = {} if listing.under or self.levels else {"flat": _terms(self.field, listing.depth)}
        return {name: _terms(field, size, below) for (name, size), field in levels} | flat

    def values(self, reply: Json, listing: Listing) -> list[Value]:
        if listing.find or listing.at_any_level:
            found: dict[str, Value] = {}
            synonyms = self.synonyms.starting_as(listing.find) if listing.find else {}
            for place in range(len(self.levels) + 1):
                for one in self._values_in(reply[f"found{place}"]):
                    found.setdefault(one.label, replace(one, synonym=synonyms.get(one.label)))
            return sorted(found.values(), key=lambda one: (-one.count, one.value))
        narrower = reply.get("narrower", {})
        parents = {path.rpartition(PATH_SEPARATOR)[0] for path in counts_in(narrower)}
        is_unsure = bool(narrower.get("sum_other_doc_count"))
        values = self._values_in(reply.get("level", {})) or self._values_in(reply.get("flat", {}))
        return [replace(one, has_narrower=is_unsure or one.value in parents) for one in values]


@dataclass(frozen=True)
class Dates(Dimension):
    """Its values are years, the latest first. It filters by any period, in UTC."""

    field: str
    kind = "date"

    def having(self, value: str) -> Json:
        first, dots, last = value.partition("..")
        last = last if dots else first
        bounds = {name: self._day_of(period) for name, period in (("gte", first), ("lte", last)) if period}
        return {"range": {self.field: bounds | {"format": "strict_date"}}}

    def _day_of(self, period: str) -> str:
        """In the engine's date math, which rounds down for `gte` and up for `lte`."""
        try:
            parts = [int(part) for part in _PERIOD.fullmatch(period).groups() if part]  # type: ignore[union-attr]
            return f"{date(*[*parts, 1, 1][:3]).isoformat()}||/{'yMd'[len(parts) - 1]}"
        except (AttributeError, ValueError):
            raise InputError(
                f"{self.name}: give a year, month or day, or a range of them, as in 2024, 2024-03 or 2024-03-01..2025."
            ) from None

    def aggregations(self, listing: Listing, variants: Variants) -> Json:
        years = {"calendar_interval": "year", "format": "yyyy", "min_doc_count": 1, "order": {"_key": "desc"}}
        return {"years": {"date_histogram": {"field": self.field} | years}}

    def values(self, reply: Json, listing: Listing) -> list[Value]:
        years = ((bucket["key_as_string"], bucket["doc_count"]) for bucket in reply["years"]["buckets"])
        return [Value(year, year, count) for year, count in years if year.startswith(listing.find)]

    def in_order(self, values: list[Value]) -> list[Value]:
        return values


def _terms(field: KeywordField, size: int, include: str | None = None) -> Json:
    sizes = {"size": size, "shard_size": max(_LEAST_SHARD_SIZE, 2 * size), "show_term_doc_count_error": True}
    return {"terms": field.values | sizes | ({"include": include} if include else {})}


def counts_in(reply: Json) -> dict[str, int]:
    return {bucket["key"]: bucket["doc_count"] for bucket in reply.get("buckets", []) if bucket["key"]}
