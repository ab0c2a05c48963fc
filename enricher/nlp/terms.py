"""Terms that the grammar would cut: at a number, a bracket or a negation.

"Ryzen 7 7800X3D", "iron(III) chloride" and "no fly zone" stay whole where the text repeats them, or the collection
knows them.
"""

from collections import defaultdict
from collections.abc import Container, Iterator
from typing import NamedTuple

from enricher.nlp.document import Document
from enricher.nlp.grammar import NOMINAL, Role, role_pattern
from enricher.nlp.words import FUNCTION_WORDS, NON_WORDS

MAX_PHRASE_WORDS = 6
_NUMBER_AFTER_A_NAME = role_pattern("(?<=name) number")
_IN_A_MODEL = frozenset([Role.NAME, Role.NUMBER])
_COMPARED_OCCURRENCES = 10
_ROMAN_NUMERALS = frozenset("I II III IV V VI VII".split())


class Term(NamedTuple):
    start: int
    # The word at which the grammar would cut it.
    joint: int
    end: int


def find_terms(document: Document) -> Iterator[Term]:
    widest = [*_models(document), *_bracketed(document), *_negated(document)]
    if not widest:
        return
    known: Container[str] = document.profile.phrases(document.language.code) if document.profile else ()
    by_joint = defaultdict(list)
    for term in widest:
        by_joint[document.keys[term.joint]].append(term.joint)
    for term in widest:
        others = by_joint[document.keys[term.joint]][:_COMPARED_OCCURRENCES]
        for part in _parts(document, term):
            key = "".join(document.keys[part.start : part.end])
            if key in known or _is_repeated(document, part, others) or _needs_no_repetition(document, part):
                yield part
                break


def _models(document: Document) -> Iterator[Term]:
    roles = document.roles
    for number in _NUMBER_AFTER_A_NAME.finditer(roles):
        joint = number.start()
        start = joint - 2 if roles[joint - 2] == Role.NAME else joint - 1
        end = joint + 1
        while end - start < MAX_PHRASE_WORDS and roles[end] in _IN_A_MODEL:
            end += 1
        # The grammar itself allows a name and one number.
        if end > joint + 1:
            yield Term(start, joint, end)


def _bracketed(document: Document) -> Iterator[Term]:
    """A bracket that no space parts from the word before it."""
    keys = document.keys
    if "(" not in keys:
        return
    for joint, key in enumerate(keys):
        if key != "(":
            continue
        before = document.words[joint - 1]
        inside = keys[joint + 1 : joint + 4]
        if before.space or before.kind in NON_WORDS or ")" not in inside[1:] or inside[0] == "s":
            continue
        end = joint + 2 + inside.index(")")
        if document.language.word_separator and document.words[joint + 1].kind not in NON_WORDS:
            if document.roles[end] in NOMINAL:
                end += 1
            yield Term(joint - 1, joint, end)


def _negated(document: Document) -> Iterator[Term]:
    negators = document.language.negators
    if negators.isdisjoint(document.keys):
        return
    for joint, key in enumerate(document.keys):
        if key not in negators:
            continue
        end = joint + 1
        # The tagger takes the first word for anything: "no fly zone", "no go area".
        if document.words[end].kind in NON_WORDS or document.words[end].lower in document.language.linkers:
            continue
        end += 1
        while end - joint < 4 and document.roles[end] in NOMINAL:
            end += 1
        starts_with_content = document.words[joint + 1].kind not in FUNCTION_WORDS
        if end - joint > 2 and (starts_with_content or _follows_an_article(document, joint)):
            yield Term(joint, joint, end)


def _parts(document: Document, term: Term) -> Iterator[Term]:
    """The stretches around its joint that could be the term, the longest first."""
    shortest = term.joint + 2
    if document.keys[term.joint] == "(":
        shortest = document.keys.index(")", term.joint) + 1
    elif term.start == term.joint:
        shortest = term.joint + 3
    for end in range(term.end, shortest - 1, -1):
        for start in range(term.start, max(term.joint, term.start + 1)):
            yield Term(start, term.joint, end)


def _is_repeated(document: Document, term: Term, joints: list[int]) -> bool:
    wanted = document.keys[term.start : term.end]
    for joint in joints:
        shift = joint - term.joint
        if shift and document.keys[term.start + shift : term.end + shift] == wanted:
            # "There is no hot water" may come twice, and is about hot water.
            return term.start < term.joint or _follows_an_article(document, joint)
    return False


def _needs_no_repetition(document: Document, term: Term) -> bool:
    if term.start == term.joint:
        return _follows_an_article(document, term.joint)
    return document.keys[term.joint] == "(" and document.words[term.joint + 1].text in _ROMAN_NUMERALS


def _follows_an_article(document: Document, index: int) -> bool:
    roles = document.roles
    return roles[index - 1] == Role.ARTICLE or roles[index - 2 : index] == Role.ARTICLE + Role.ADJECTIVE


def negating_suffixes(document: Document) -> Iterator[int]:
    """The "free" of "gluten free bread", which neither part may stand without."""
    suffixes = document.language.negating_suffixes
    if suffixes.isdisjoint(document.keys):
        return
    for index, key in enumerate(document.keys):
        if key in suffixes and document.roles[index - 1] in NOMINAL and document.words[index].text.islower():
            yield index
