"""Turn the recogniser's finds into facets, with one bucket for a name however it is written."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from enricher.facets.labels import shared_label
from enricher.facets.rules import Rules
from enricher.facets.selection import acronyms_of
from enricher.text.document import Document
from enricher.text.grammar import Role
from enricher.text.names import start_after_title
from enricher.text.plain_words import NAME_HEADS, NAME_PARTICLES, SHORT_NAMES
from enricher.text.words import NOT_WORDS, SMALL_WORDS, Kind

if TYPE_CHECKING:
    from enricher.text.recogniser import Found

NAME_FACETS = ("people", "organisations", "places")
_LONGEST_NAME = 10
_LOOSE_ENDS = SMALL_WORDS | {Kind.PUNCTUATION}
_NOT_IN_A_NAME = re.compile(r'[|()\[\]":;=<>*#]|\d{3}')
# Comparing every name with every other would take too long in a directory.
_MOST_NAMES = 300


@dataclass
class _Name:
    keys: tuple[str, ...]
    spans: list[tuple[int, int]] = field(default_factory=list)
    # How often it, or a short form of it, was taken for each kind.
    votes: Counter[str | None] = field(default_factory=Counter)


def name_facets(
    document: Document, found: Sequence["Found"], top: int, rules: Rules
) -> tuple[dict[str, list[str]], set[str]]:
    """The most mentioned names of each kind, and the ids of the rules that shaped them."""
    names: dict[tuple[str, ...], _Name] = {}
    for start, end, facet in _trimmed(document, found):
        keys = tuple(word.lower.replace(".", "") for word in document.words[start:end])
        name = names.setdefault(keys, _Name(keys))
        name.spans.append((start, end))
        name.votes[facet] += 1
    commonest = sorted(names.values(), key=lambda name: -len(name.spans))[:_MOST_NAMES]
    facets: dict[str, list[str]] = {facet: [] for facet in NAME_FACETS}
    applied, labels = set(), set()
    for name in sorted(_without_short_forms(document, commonest), key=lambda name: -name.votes.total()):
        facet = max(name.votes, key=lambda kind: (name.votes[kind], kind is not None))
        if facet is None or len(facets[facet]) == top:
            continue
        label: str | None = _label(document, name, facet)
        if rule := rules.changing(label or "", document.language.code):
            applied.add(rule.id)
            label = rule.label
        if label and label.lower() not in labels:
            labels.add(label.lower())
            facets[facet].append(label)
    return facets, applied


def _trimmed(document: Document, found: Sequence["Found"]) -> Iterator[tuple[int, int, str | None]]:
    """Without articles, possessives and titles, and without the finds that are no names at all."""
    words = document.words
    for start, end, facet in found:
        # The recogniser may run on past a dash, or through a list.
        end = next((at for at in range(start + 1, end) if words[at].text in ("-", ",", "/", "|")), end)
        while start < end and _is_loose_start(document, start, facet):
            start += 1
        while start < end and words[end - 1].kind in _LOOSE_ENDS and not words[end - 1].text[0].isupper():
            end -= 1
        if facet == "people" and end - start > 1:
            start = start_after_title(document, start, end)
        if 0 < end - start <= _LONGEST_NAME and _looks_like_a_name(document, start, end):
            yield start, end, _by_its_words(document, start, end) or facet


def _is_loose_start(document: Document, place: int, facet: str | None) -> bool:
    word = document.words[place]
    if word.kind not in _LOOSE_ENDS or (facet == "people" and word.lower in NAME_PARTICLES):
        return False
    # "The Hague" and "Le Havre" keep their articles, but a capital at a sentence's start is no sign.
    if word.text[-1] == ".":
        return facet == "people"
    is_part = word.text.istitle() and document.roles[place - 1] != Role.PUNCTUATION
    return not is_part or (word.lower == "the" and facet != "places")


def _looks_like_a_name(document: Document, start: int, end: int) -> bool:
    words, text = document.words[start:end], document.text_of(start, end)
    if len(text) < 2 or _NOT_IN_A_NAME.search(text) or all(word.kind in NOT_WORDS for word in words):
        return False
    if not document.language.word_separator:
        return True
    is_ordinary = all(document.is_ordinary(at) or word.kind in SMALL_WORDS for at, word in enumerate(words, start))
    if not is_ordinary or document.language.capitalises_nouns:
        return True
    if end - start > 1 or text.isupper():
        return not text.islower()
    # One everyday word with a capital is more often "the Government", or only starts its sentence, than is a name.
    is_definite = document.language.code == "en" and document.roles[start - 1] == Role.ARTICLE
    is_placed = document.roles[start - 1] == Role.PUNCTUATION and document.roles[start] != Role.NAME
    return not (text.islower() or is_definite or is_placed)


def _by_its_words(document: Document, start: int, end: int) -> str | None:
    """The kind that a name states itself, as the Thames River and the University of Leeds do."""
    words, heads = document.words[start:end], NAME_HEADS.get(document.language.code, {})
    linked = next(
        (at for at, word in enumerate(words) if at and word.kind in SMALL_WORDS and word.text.isalpha()), None
    )
    head = words[0 if document.language.adjectives_follow else -1 if linked is None else linked - 1].lower.rstrip(".")
    return next((facet for facet, nouns in heads.items() if head in nouns.split()), None) if len(words) > 1 else None


def _without_short_forms(document: Document, names: list[_Name]) -> Iterator[_Name]:
    """A surname, a first name or an acronym counts for the one full name that it can stand for."""
    for name in names:
        fuller = [other for other in names if len(other.keys) > len(name.keys) and _stands_for(document, name, other)]
        if not fuller:
            yield name
        elif len(fuller) == 1:
            fuller[0].votes[fuller[0].votes.most_common(1)[0][0]] += len(name.spans)


def _stands_for(document: Document, short: _Name, full: _Name) -> bool:
    facet, size = full.votes.most_common(1)[0][0], len(short.keys)
    if facet == "people":
        return short.keys in (full.keys[-size:], full.keys[:size]) or short.keys == (full.keys[0], full.keys[-1])
    if document.words[short.spans[0][0]].kind == Kind.ACRONYM and size == 1:
        return short.keys[0] in acronyms_of(document.words[slice(*full.spans[0])])
    # "Qantas" is Qantas Airways, but "Sydney" is not Sydney Airport.
    return facet == "organisations" and short.keys == full.keys[:size] and "places" not in short.votes


def _label(document: Document, name: _Name, facet: str) -> str:
    spellings = Counter(document.text_of(*span) for span in name.spans)
    own = max(spellings, key=lambda text: (text != text.lower(), spellings[text]))
    if own.isupper() and (usual := SHORT_NAMES.get(document.language.code, {}).get(own.replace(".", ""))):
        return usual
    own = own.title() if own.islower() else own
    is_short = facet == "people" or own.isupper()
    shared = shared_label(document, name.spans, own, document.profile) if document.profile and is_short else own
    return own if shared.islower() else shared
