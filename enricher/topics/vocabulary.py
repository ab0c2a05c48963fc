"""Check the entries of a vocabulary, in whichever form it came, and link each to its broader ones."""

import re
from dataclasses import dataclass, field
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from enricher.preprocess.characters import is_printable, normalised
from enricher.profile.topics import ANY_LANGUAGE, Topic

MOST_TOPICS, LONGEST_LABEL, LARGEST_FILE = 200_000, 200, 200_000_000


class MistakesError(Exception):
    def __init__(self, mistakes: list[tuple[int, str]]) -> None:
        # Each with its line.
        self.mistakes = mistakes


class Lines(NamedTuple):
    """Finds an entry's line only when a mistake needs it, since an RDF parser does not say."""

    text: str

    def of(self, iri: str) -> int:
        name = re.escape(re.split("[/#:]", iri)[-1])
        # Where it is described: at the start of a line in Turtle, or in an attribute. Or else wherever it is named.
        patterns = (rf"^\S*[:/#]{name}[>\s]", rf'(?:about=|@id": ?)"\S*{name}"', rf"[:/#]{name}\b")
        found = next(filter(None, (re.search(pattern, self.text, re.M) for pattern in patterns)), None)
        return self.text.count("\n", 0, found.start() if found else 0) + 1


@dataclass
class Entry:
    place: int | Lines
    # By language.
    labels: dict[str, str]
    synonyms: dict[str, list[str]] = field(default_factory=dict)
    id: str | None = None
    # Each an id or a label, or a cell that lists several.
    broader: list[str] = field(default_factory=list)

    @property
    def line(self) -> int:
        return self.place.of(self.id or "") if isinstance(self.place, Lines) else self.place

    @staticmethod
    def listed_in(cell: str) -> list[str]:
        separator = next((sign for sign in "|\n;" if sign in cell), ",")
        return [item.strip() for item in cell.split(separator) if item.strip()]


def linked_topics(entries: list[Entry], language: str) -> list[Topic]:
    """Entries with one label and no id are one topic."""
    if not entries or len(entries) > MOST_TOPICS:
        found = "more" if entries else "none"
        raise MistakesError([(1, f"a vocabulary has from 1 to {MOST_TOPICS:,} topics, and this has {found}.")])
    mistakes: list[tuple[Entry, str]] = []
    topics: list[Topic] = []
    places: dict[str, int] = {}
    owned: list[tuple[Entry, int]] = []
    for entry in entries:
        if fault := _fault(entry) or (entry.id in places and f"the id {entry.id!r} is used twice."):
            mistakes.append((entry, fault))
            continue
        topic = _topic(entry, language)
        place = places.setdefault(entry.id or f"\0{topic.label.lower()}", len(topics))
        if place == len(topics):
            topics.append(topic)
        for code, forms in topic.forms.items():
            topics[place].forms[code] = list(dict.fromkeys([*topics[place].forms.get(code, ()), *forms]))
        owned.append((entry, place))
    by_label = {_plain(label).lower(): place for entry, place in reversed(owned) for label in entry.labels.values()}
    for entry, place in owned:
        for cell in entry.broader:
            is_one = cell in places or _plain(cell).lower() in by_label or isinstance(entry.place, Lines)
            names = [cell] if is_one else Entry.listed_in(cell)
            for name in names:
                parent = places.get(name, by_label.get(_plain(name).lower()))
                if parent is None:
                    mistakes.append((entry, f"the broader topic {name!r} is not in the list."))
                elif parent not in topics[place].broader:
                    topics[place].broader.append(parent)
    mistakes += _circle(topics, {place: entry for entry, place in owned if entry.broader})
    if mistakes:
        raise MistakesError([(entry.line, what) for entry, what in mistakes[:20]])
    return topics


def _fault(entry: Entry) -> str | None:
    if not entry.labels:
        return "it has no label."
    for text in (*entry.labels.values(), *(form for forms in entry.synonyms.values() for form in forms)):
        if len(text) > LONGEST_LABEL or not _plain(text) or not is_printable(_plain(text)):
            return f"a label must have from 1 to {LONGEST_LABEL} printable characters."
    return None


def _topic(entry: Entry, language: str) -> Topic:
    labels = {code: _plain(label) for code, label in entry.labels.items()}
    shown = next((labels[code] for code in (ANY_LANGUAGE, language, "en") if code in labels), labels[min(labels)])
    forms = {code: [label] for code, label in labels.items()}
    for code, synonyms in entry.synonyms.items():
        forms.setdefault(code, []).extend(map(_plain, synonyms))
    return Topic(shown, forms, entry.id)


def _plain(text: str) -> str:
    return " ".join((text if text.isascii() else normalised(text).replace("\ufeff", "").replace("\u200b", "")).split())


def _circle(topics: list[Topic], entries: dict[int, Entry]) -> list[tuple[Entry, str]]:
    try:
        TopologicalSorter({place: topic.broader for place, topic in enumerate(topics)}).prepare()
    except CycleError as error:
        circle = error.args[1]
        labels = " > ".join(topics[place].label for place in circle[:12])
        return [(entries[max(circle)], f"these topics are under each other, in a circle: {labels}.")]
    return []
