"""Mend finds by rule. The pipelines that `name_judge.py` was not fitted to have nothing else."""

import re
from collections.abc import Iterable, Iterator

from enricher.entities.features import Found, Reading
from enricher.nlp.document import Document
from enricher.nlp.grammar import Role
from enricher.nlp.lang.shared import NAME_PARTICLES
from enricher.nlp.name_boundaries import is_title, start_after_title
from enricher.nlp.words import FUNCTION_WORDS, NON_WORDS, Kind

_FACETS = {
    **dict.fromkeys(["PERSON", "PER"], "people"),
    "ORG": "organisations",
    **dict.fromkeys(["GPE", "LOC", "FAC"], "places"),
}
_LONGEST_NAME = 10
# What a word such as "Bank" multiplies the odds of its kind by. The West Bank is still a place.
_STATED_ODDS = 4
_LOOSE_ENDS = FUNCTION_WORDS | {Kind.PUNCTUATION}
_NOT_IN_A_NAME = re.compile(r'[|()\[\]":;=<>*#]|\d{3}')


def mended(reading: Reading) -> Iterator[Found]:
    """Without articles, possessives and titles, and without the finds that are no names at all."""
    document, words = reading.document, reading.document.words
    for start, end, label in reading.finds:
        facet = _FACETS.get(label)
        # The recogniser may run on past a dash, or through a list.
        end = next((at for at in range(start + 1, end) if words[at].text in ("-", ",", "/", "|")), end)
        while start < end and _is_loose_start(document, start, facet):
            start += 1
        while start < end and words[end - 1].kind in _LOOSE_ENDS and not words[end - 1].text[0].isupper():
            end -= 1
        if facet == "people":
            start = _own_start(document, start, end)
        if 0 < end - start <= _LONGEST_NAME and _looks_like_a_name(document, start, end):
            yield Found(start, end, {_by_its_words(document, start, end) or facet: 1})


def tidied(document: Document, judged: Iterable[Found]) -> Iterator[Found]:
    """What the network finds, without the slips that a reader would notice at once."""
    words = document.words
    for start, end, chances in judged:
        if capitals := [at for at in range(start, end) if words[at].text != words[at].lower]:
            # "south London" and "Reuters news", but "de Gaulle" and "Channel 4".
            start = start if words[start].lower in NAME_PARTICLES or words[start].text[0].isdigit() else capitals[0]
            end = end if words[end - 1].kind == Kind.NUMBER else capitals[-1] + 1
        if stated := _by_its_words(document, start, end):
            odds = chances | {stated: chances[stated] * _STATED_ODDS}
            chances = {kind: own * sum(chances.values()) / sum(odds.values()) for kind, own in odds.items()}
        if max(chances, key=chances.__getitem__) == "people":
            start = _own_start(document, start, end)
        if end - start == 1 and not _looks_like_a_name(document, start, end):
            # "The Pentagon" passes, but not "the Opposition".
            chances = {kind: own**2 for kind, own in chances.items()}
        if len(document.text_of(start, end).rstrip(".")) > 1 and not _is_office(document, start, end):
            yield Found(start, end, chances)


def _own_start(document: Document, start: int, end: int) -> int:
    if end - start > 1 and is_title(document.words[start].text, document.lexicon.titles):
        after = document.words[start + 1]
        start += after.text[0].isupper() or after.kind not in _LOOSE_ENDS
    return start_after_title(document, start, end) if end - start > 1 else start


def _is_office(document: Document, start: int, end: int) -> bool:
    """The Governor-General, the Archbishop of York, or the first word of "Defence Minister"."""
    words, titles = document.words, document.lexicon.titles
    if end - start > 1:
        return any(words[at + 1].text == "of" and is_title(words[at].text, titles) for at in range(start, end - 1))
    is_portfolio = document.is_ordinary(start) and words[end % len(words)].lower in ("minister", "secretary")
    return is_portfolio or is_title(words[start].text, titles)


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
    if len(text) < 2 or _NOT_IN_A_NAME.search(text) or all(word.kind in NON_WORDS for word in words):
        return False
    if not document.language.word_separator:
        return True
    is_ordinary = all(document.is_ordinary(at) or word.kind in FUNCTION_WORDS for at, word in enumerate(words, start))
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
    words, heads = document.words[start:end], document.language.name_heads
    linked = next(
        (at for at, word in enumerate(words) if at and word.kind in FUNCTION_WORDS and word.text.isalpha()), None
    )
    head = words[0 if document.language.adjectives_follow else -1 if linked is None else linked - 1].lower.rstrip(".")
    return next((facet for facet, nouns in heads.items() if head in nouns), None) if len(words) > 1 else None
