"""Post-process named entities by rule. The pipelines that have no span classifier have nothing else."""

import re
from collections.abc import Iterable, Iterator

from enricher.entities.passages import Entity, Passage, in_document
from enricher.nlp.document import Document
from enricher.nlp.grammar import Role
from enricher.nlp.lang.shared import NAME_PARTICLES
from enricher.nlp.person_names import is_title, start_after_title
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


def rule_based_entities(passage: Passage) -> Iterator[Entity]:
    """Without articles, possessives and titles, and without the finds that are no names at all."""
    document = passage.document
    words = document.words
    for first, after, label in passage.output.entities:
        start, end = in_document(passage.indices, first, after)
        facet = _FACETS.get(label)
        # The recogniser may run on past a dash, or through a list.
        for position in range(start + 1, end):
            if words[position].text in ("-", ",", "/", "|"):
                end = position
                break
        while start < end and _is_loose_start(document, start, facet):
            start += 1
        while start < end and words[end - 1].kind in _LOOSE_ENDS and not words[end - 1].text[0].isupper():
            end -= 1
        if facet == "people":
            start = _own_start(document, start, end)
        if 0 < end - start <= _LONGEST_NAME and _looks_like_a_name(document, start, end):
            yield Entity(start, end, {_by_its_words(document, start, end) or facet: 1})


def postprocess(document: Document, predicted: Iterable[Entity]) -> Iterator[Entity]:
    """What the network finds, without the slips that a reader would notice at once."""
    words = document.words
    for start, end, probabilities in predicted:
        start, end = _trimmed_to_capitals(document, start, end)
        if stated := _by_its_words(document, start, end):
            odds = probabilities | {stated: probabilities[stated] * _STATED_ODDS}
            total = sum(probabilities.values())
            total_odds = sum(odds.values())
            probabilities = {kind: own * total / total_odds for kind, own in odds.items()}
        if max(probabilities, key=probabilities.__getitem__) == "people":
            start = _own_start(document, start, end)
            # "Ross Ray QC", but "Carl XVI".
            if end - start > 2 and words[end - 1].kind == Kind.ACRONYM and words[end - 1].text.strip("IVX"):
                end -= 1
        if end - start == 1 and not _looks_like_a_name(document, start, end):
            # "The Pentagon" passes, but not "the Opposition".
            probabilities = {kind: own**2 for kind, own in probabilities.items()}
        if len(document.text_of(start, end).rstrip(".")) > 1 and not _is_office(document, start, end):
            yield Entity(start, end, probabilities)


def _trimmed_to_capitals(document: Document, start: int, end: int) -> tuple[int, int]:
    """ "south London" and "Reuters news", but "de Gaulle" and "Channel 4"."""
    words = document.words
    capitals = [position for position in range(start, end) if words[position].text != words[position].lower]
    if not capitals:
        return start, end
    if words[start].lower not in NAME_PARTICLES and not words[start].text[0].isdigit():
        start = capitals[0]
    if words[end - 1].kind != Kind.NUMBER:
        end = capitals[-1] + 1
    return start, end


def _own_start(document: Document, start: int, end: int) -> int:
    if end - start > 1 and is_title(document.words[start].text, document.lexicon.titles):
        after = document.words[start + 1]
        if after.text[0].isupper() or after.kind not in _LOOSE_ENDS:
            start += 1
    if end - start > 1:
        return start_after_title(document, start, end)
    return start


def _is_office(document: Document, start: int, end: int) -> bool:
    """The Governor-General, the Archbishop of York, or the first word of "Defence Minister"."""
    words = document.words
    titles = document.lexicon.titles
    if end - start > 1:
        for position in range(start, end - 1):
            if words[position + 1].text == "of" and is_title(words[position].text, titles):
                return True
        return False
    is_portfolio = document.is_ordinary(start) and words[end % len(words)].lower in ("minister", "secretary")
    return is_portfolio or is_title(words[start].text, titles)


def _is_loose_start(document: Document, index: int, facet: str | None) -> bool:
    word = document.words[index]
    if word.kind not in _LOOSE_ENDS or (facet == "people" and word.lower in NAME_PARTICLES):
        return False
    # "The Hague" and "Le Havre" keep their articles, but a capital at a sentence's start is no sign.
    if word.text[-1] == ".":
        return facet == "people"
    is_part = word.text.istitle() and document.roles[index - 1] != Role.PUNCTUATION
    return not is_part or (word.lower == "the" and facet != "places")


def _looks_like_a_name(document: Document, start: int, end: int) -> bool:
    words = document.words[start:end]
    text = document.text_of(start, end)
    if len(text) < 2 or _NOT_IN_A_NAME.search(text) or all(word.kind in NON_WORDS for word in words):
        return False
    if not document.language.word_separator:
        return True
    is_ordinary = all(
        document.is_ordinary(position) or word.kind in FUNCTION_WORDS for position, word in enumerate(words, start)
    )
    if not is_ordinary or document.language.capitalises_nouns:
        return True
    if end - start > 1 or text.isupper():
        return not text.islower()
    # One everyday word with a capital is more often "the Government", or only starts its sentence, than is a name.
    is_definite = not document.language.names_take_articles and document.roles[start - 1] == Role.ARTICLE
    is_placed = document.roles[start - 1] == Role.PUNCTUATION and document.roles[start] != Role.NAME
    return not (text.islower() or is_definite or is_placed)


def _by_its_words(document: Document, start: int, end: int) -> str | None:
    """The kind that a name states itself, as the Thames River and the University of Leeds do."""
    words = document.words[start:end]
    if len(words) < 2:
        return None
    head = words[0]
    if not document.language.adjectives_follow:
        # The last word before any "of".
        for word in words[1:]:
            if word.kind in FUNCTION_WORDS and word.text.isalpha():
                break
            head = word
    for facet, nouns in document.language.name_heads.items():
        if head.lower.rstrip(".") in nouns:
            return facet
    return None
