"""Vocabularies with a line for each topic: labels, paths with or without ids, outlines, and Solr's synonyms."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from enricher.profile.topics import ANY_LANGUAGE
from enricher.topics.vocabulary import Entry

# Google's "3 - Home > Kitchen", Shopify's "gid://shopify/... : Home > Kitchen", and Annif's "<uri>", a tab and a label.
_WITH_AN_ID = re.compile(r"<?(?P<id>[^\s<>]*(?:\d|://)[^\s<>]*+)>?(?:\s++[-–:|]\s|\t|(?<=>) )\s*+(?P<path>[^\t]++)")
# Escaped by a backslash, these part nothing.
_SOLR_ARROW = re.compile(r"(?<!\\)=>")
_SOLR_COMMA = re.compile(r"(?<!\\),")
_MOSTLY = 0.8


class Placed(NamedTuple):
    """An entry, and the names of the levels down to its own."""

    entry: Entry
    path: tuple[str, ...]


def list_entries(lines: list[str], file_name: str) -> Iterator[Entry]:
    numbered = _without_comments(lines)
    if _is_solr([line for _, line in numbered if not line.startswith("#")], file_name):
        return _solr_entries(numbered)
    if has_ids(lines):
        return path_entries(list(_with_ids(numbered)))
    is_outline = sum(line.startswith(("  ", "\t")) for _, line in numbered) > 1
    if is_outline:
        return path_entries(_outlined(numbered))
    return path_entries(_placed(number, line) for number, line in numbered)


def has_ids(lines: list[str]) -> bool:
    """Whether most lines start with an id of their own. A year does not count, as in "2020 - The pandemic"."""
    texts = [line.strip() for _, line in _without_comments(lines)]
    found = list(filter(None, map(_WITH_AN_ID.match, texts)))
    if len({match["id"] for match in found}) <= _MOSTLY * len(texts):
        return False
    return any(" > " in match["path"] or "\t" in match.string or "://" in match["id"] for match in found)


def split_path(text: str) -> tuple[str, ...]:
    return tuple(label.strip() for label in text.split(" > ") if label.strip())


def path_entries(placed: Iterable[Placed]) -> Iterator[Entry]:
    """Put each under the level above it. A level that has no entry of its own gets one."""
    names: dict[tuple[str, ...], str] = {}
    if isinstance(placed, list):
        for entry, path in placed:
            names.setdefault(path, entry.id or next(iter(entry.labels.values()), ""))
    for entry, path in placed:
        above: list[str] = []
        for depth, label in enumerate(path[:-1], 1):
            name = names.get(path[:depth]) if names else None
            if name is None:
                broader = [] if above == [label] else above
                yield Entry(entry.place, {ANY_LANGUAGE: label}, broader=broader)
            above = [name or label]
        # "Music > Music"
        if above != [entry.id or path[-1]]:
            entry.broader += above
        yield entry


def _without_comments(lines: list[str]) -> list[tuple[int, str]]:
    """A label may start with "#" too, but then no space follows."""
    numbered = []
    for number, line in enumerate(lines, 1):
        if line.strip() and line.split()[0] != "#":
            numbered.append((number, line.rstrip()))
    return numbered


def _placed(number: int, text: str, id_: str | None = None, above: tuple[str, ...] = ()) -> Placed:
    path = above + (split_path(text) or (text,))
    return Placed(Entry(number, {ANY_LANGUAGE: path[-1]}, id=id_), path)


def _with_ids(numbered: list[tuple[int, str]]) -> Iterator[Placed]:
    for number, line in numbered:
        found = _WITH_AN_ID.match(line.strip())
        if found:
            yield _placed(number, found["path"], found["id"])
        else:
            yield _placed(number, line)


def _outlined(numbered: list[tuple[int, str]]) -> Iterator[Placed]:
    """A line is under the last one that is indented less."""
    open_levels: list[tuple[int, str]] = []
    for number, line in numbered:
        indent = len(line.expandtabs(4)) - len(line.expandtabs(4).lstrip())
        while open_levels and open_levels[-1][0] >= indent - 1:
            open_levels.pop()
        label = line.strip().removeprefix("- ").removeprefix("* ")
        placed = _placed(number, label, above=tuple(name for _, name in open_levels[-1:]))
        open_levels.append((indent, placed.path[-1]))
        yield placed


def _is_solr(lines: list[str], file_name: str) -> bool:
    """One comma and a space may be a label's own, as in "Smith, John"."""
    if any(" > " in line for line in lines):
        return False
    if "synonym" in file_name.lower() or any(map(_SOLR_ARROW.search, lines)):
        return True
    groups = sum(line.count(",") > min(line.count(", "), 1) for line in lines)
    return groups > _MOSTLY * len(lines)


def _solr_entries(numbered: list[tuple[int, str]]) -> Iterator[Entry]:
    """A rule's label is its first word, or the first after its arrow."""
    for number, line in numbered:
        if line.lstrip().startswith("#"):
            continue
        forms: list[str] = []
        for side in reversed(_SOLR_ARROW.split(line)):
            for escaped in _SOLR_COMMA.split(side):
                form = escaped.replace("\\", "").strip()
                if form:
                    forms.append(form)
        if forms:
            yield Entry(number, {ANY_LANGUAGE: forms[0]}, {ANY_LANGUAGE: forms[1:]})
