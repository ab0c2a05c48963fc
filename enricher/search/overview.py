"""What a collection is about, for someone who does not know it: its subjects by size, and those that are rising."""

import math
import re
from dataclasses import dataclass, replace
from datetime import date, timedelta

from enricher.index.cluster import Json
from enricher.search.browser import Browser, Search
from enricher.search.dimensions import Dates, Labels, Listing, Topics, Value, counts_in
from enricher.search.exact_values import exact_values
from enricher.search.layout import Layout
from enricher.search.searcher import Searcher
from enricher.topics.tree import SEPARATOR

_SUBJECTS, _NARROWER, _RISING = 25, 5, 8
_LOOKED_AT = 300
# The latest fifth of the documents are the recent ones.
_EARLIER_PERCENT = 80
# A rise must be this many standard errors, this many times the earlier share, and in this many documents.
_LEAST_Z, _LEAST_RATIO, _LEAST_DOCUMENTS = 3, 1.5, 3
_LIKELIEST_DATES = ("publi", "(?<!up)date", "creat", "timestamp")
_DAY_MS = 86_400_000
_FIRST_DAY_MS = (date.min - date(1970, 1, 1)).days * _DAY_MS


@dataclass(frozen=True)
class Subject:
    value: Value
    narrower: list[Value]


@dataclass(frozen=True)
class Rise:
    # Its count is of the recent documents.
    value: Value
    recent_share: float
    earlier_share: float


@dataclass(frozen=True)
class Overview:
    # "topic", or "phrase" where there are no topics.
    facet: str
    subjects: list[Subject]
    rising: list[Rise]
    # What "recent" means, if there is a date field.
    date_field: str | None = None
    since: date | None = None


def overview_of(searcher: Searcher, layout: Layout) -> Overview:
    browser = Browser(searcher, layout)
    for name in ("topic", "phrase"):
        groups = browser.count(Search(), {name: Listing(_SUBJECTS)}).groups
        if groups and groups[0].values:
            break
    else:
        return Overview("topic", [], [])
    dimension = groups[0].dimension
    assert isinstance(dimension, Topics | Labels)
    narrower = _narrower_topics(searcher, dimension) if isinstance(dimension, Topics) else {}
    subjects = [Subject(value, narrower.get(value.value, [])[:_NARROWER]) for value in groups[0].values]
    field = _date_field(searcher, layout)
    since = _start_of_recent(searcher, field) if field else None
    if not (field and since):
        return Overview(name, subjects, [])
    return Overview(name, subjects, _rising(searcher, dimension, field, since), field, since)


def _narrower_topics(searcher: Searcher, topics: Topics) -> dict[str, list[Value]]:
    narrower: dict[str, list[Value]] = {}
    for level in topics.levels[1:2]:
        reply = _aggregate(searcher, {"match_all": {}}, {"terms": level.values | {"size": _LOOKED_AT}})
        for path, count in counts_in(reply).items():
            label = topics.label_of(path)
            narrower.setdefault(path.partition(SEPARATOR)[0], []).append(Value(path, label, count))
    return narrower


def _date_field(searcher: Searcher, layout: Layout) -> str | None:
    """The first that the user filters by, or else the one that seems to say when a document appeared."""
    for dimension in layout.dimensions.values():
        if isinstance(dimension, Dates):
            return dimension.field
    types = searcher.field_types("*")
    dates = sorted(name for name, kinds in types.items() if kinds <= {"date", "date_nanos"} and name[0] != "_")
    likely = [name for hint in _LIKELIEST_DATES for name in dates if re.search(hint, name, re.I)]
    return next(iter(likely or dates), None)


def _start_of_recent(searcher: Searcher, field: str) -> date | None:
    percentiles = {"percentiles": {"field": field, "percents": [_EARLIER_PERCENT], "keyed": False}}
    (found,) = _aggregate(searcher, {"range": {field: {"lte": "now/d"}}}, percentiles)["values"]
    if found["value"] is None or found["value"] < _FIRST_DAY_MS:
        return None
    return date(1970, 1, 1) + timedelta(found["value"] // _DAY_MS)


def _rising(searcher: Searcher, dimension: Topics | Labels, field: str, since: date) -> list[Rise]:
    def within(bounds: Json, terms: Json) -> tuple[int, dict[str, int]]:
        query = {"range": {field: bounds | {"format": "strict_date"}}}
        total, replies = searcher.count(query, {"it": {"terms": terms}})
        return total, counts_in(replies["it"])

    terms = dimension.field.values | {"size": _LOOKED_AT}
    recent_total, recent = within({"gte": since.isoformat(), "lte": "now/d"}, terms)
    if not recent:
        return []
    earlier_total, earlier = within({"lt": since.isoformat()}, terms | {"include": list(recent)})
    if not earlier_total:
        return []
    scored = []
    for label, count in recent.items():
        rise = Rise(Value(label, label, count), count / recent_total, earlier.get(label, 0) / earlier_total)
        pooled = (count + earlier.get(label, 0)) / (recent_total + earlier_total)
        error = math.sqrt(pooled * (1 - pooled) * (1 / recent_total + 1 / earlier_total))
        gain = rise.recent_share - rise.earlier_share
        is_large = count >= _LEAST_DOCUMENTS and rise.recent_share >= _LEAST_RATIO * rise.earlier_share
        if is_large and gain >= _LEAST_Z * error:
            scored.append((gain / error, rise))
    best = [rise for _, rise in sorted(scored, key=lambda pair: -pair[0])[:_RISING]]
    (spelt,) = exact_values(searcher, {"match_all": {}}, [(dimension, [rise.value for rise in best])])
    return [replace(rise, value=value) for rise, value in zip(best, spelt, strict=True)]


def _aggregate(searcher: Searcher, query: Json, aggregation: Json) -> Json:
    return searcher.count(query, {"it": aggregation})[1]["it"]
