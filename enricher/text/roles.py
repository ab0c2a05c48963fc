"""Give each word its role in the phrase grammar: the tagger's class, corrected where the text shows it to be wrong.

The taggers learnt on edited news. On headlines, tickets and listings they mostly confuse nouns with verbs.
"""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from enricher.text.tagger import CLASSES
from enricher.text.words import CAPITAL, IS_PLURAL, IS_VERB_LIKE

if TYPE_CHECKING:
    from enricher.text.document import Document

_NOUN, _VERB = CLASSES.index("N"), CLASSES.index("V")
_BEFORE_A_NAMED_DAY = frozenset(["black", "cyber", "easter", "bloody", "ash", "palm", "super", "usa"])
_PLURAL_WITHOUT_S = frozenset(["police", "people", "staff"])
_JOINT = re.compile(r"(?<=P)[.O](?=P)|(?<=[NP])#")
_AGENCIES = frozenset(["Administration", "Commission", "Act"])
_NUMBERED = frozenset(["type", "phase", "stage", "level", "class", "grade", "layer", "tier"])
_VERB_AFTER_NOUN = re.compile(r"(?<=N)[VD]")
_BARE_NOUN_AND_VERB = re.compile(r"(?:^|(?<=\.))A*N+V")
# The subject and whatever was taken for more of it: the first nouns of a clause, if no verb follows them.
_SUBJECT_WITHOUT_VERB = re.compile(r"(?:^|(?<=[.O]))T?A*+([NP]{2,}+)(?![VD])")
# Doubts of the tagger that are enough to overrule it where the grammar is on their side.
_MAY_BE_NOUN, _MAY_BE_VERB, _LIKELY = 0.02, 0.06, 0.3


def _role(kind: str, tag: str) -> str:
    if kind in ".#LSA":
        return kind
    if kind in "sd":
        return "T" if tag == "T" else "O"
    if kind == "p":
        return tag if tag in "NP" else "O"
    if kind == "a":
        return tag if tag in "NPA" else "P"
    if kind == "h":
        return tag if tag in "NPA" else "N" if tag in "GV" else "A"
    return "O" if tag in "I." else tag


_ROLES = np.array([[ord(_role(chr(kind), tag)) for tag in CLASSES] for kind in range(128)], np.uint8)


def assign_roles(document: "Document") -> str:
    kinds = "".join([word.kind for word in document.words])
    letters = _ROLES[np.frombuffer(kinds.encode(), np.uint8), document.classes].tobytes().decode()
    corrections = [*_names(document, letters), *(_named_days(document, letters, kinds) if "d" in kinds else ())]
    if document.language.code == "en":
        corrections += [
            *_missed_nouns(document, letters),
            *_missed_verbs(document, letters),
            *_name_joints(document, letters),
        ]
    elif document.language.code == "fr":
        corrections += [
            (at, "V") for at in document.traits[:, IS_VERB_LIKE].nonzero()[0].tolist() if letters[at] == "A"
        ]
    roles = list(letters)
    for place, role in corrections:
        roles[place] = role
    return "".join(roles)


def _names(document: "Document", roles: str) -> Iterator[tuple[int, str]]:
    """A capital inside a sentence makes a name of what was taken for a verb or an adverb."""
    for place in document.traits[:, CAPITAL].nonzero()[0].tolist():
        if roles[place] in "VRO" and roles[place - 1] != "." and document.words[place].kind == "w":
            yield place, "N" if document.language.capitalises_nouns else "P"


def _name_joints(document: "Document", roles: str) -> Iterator[tuple[int, str]]:
    """What holds a name together: Procter & Gamble, the Food and Drug Administration, type 2 diabetes, windows 11."""
    words = document.words
    for place in (match.start() for match in _JOINT.finditer(roles)):
        before, joint = words[place - 1].lower, words[place].text
        if joint == "&" or (joint == "and" and roles[place + 2] == "P" and words[place + 2].text in _AGENCIES):
            yield place, "L"
        elif roles[place] == "#" and before in _NUMBERED and roles[place + 1] == "N":
            yield place, "A"
        elif roles[place] == "#" and before == "windows":
            yield place - 1, "P"


def _named_days(document: "Document", roles: str, kinds: str) -> Iterator[tuple[int, str]]:
    """A word for a date belongs to a phrase only in another sense: Black Friday, a protest march, la planète Mars."""
    words = document.words
    for place in (match.start() for match in re.finditer("d", kinds)):
        has_odd_capital = (
            document.language.adjectives_follow and words[place].text.istitle() and roles[place - 1] not in ".#"
        )
        if has_odd_capital or words[place - 1].lower in _BEFORE_A_NAMED_DAY:
            yield place, "P"
        elif words[place].text == "march" and document.tags[place] == "N":
            yield place, "N"


def _missed_nouns(document: "Document", roles: str) -> Iterator[tuple[int, str]]:
    """After a singular noun, a bare verb cannot agree with it: "root rot", "password reset", "data set"."""
    words = document.words
    for place in (match.start() for match in _VERB_AFTER_NOUN.finditer(roles)):
        is_bare = not words[place].lower.endswith(("s", "ed"))
        is_compound = words[place - 1].lower + words[place].lower in document.lexicon.common_words
        may_be_noun = (is_compound and roles[place + 1] != "T") or document.probabilities[place, _NOUN] > _MAY_BE_NOUN
        if is_bare and may_be_noun and not _is_plural(document, place - 1):
            yield place, "N"
    for place in (match.end() - 1 for match in _BARE_NOUN_AND_VERB.finditer(roles)):
        is_followed_by_a_verb = document.probabilities[place + 1, _VERB] > _LIKELY
        stands_alone = roles[place + 1] in ".OL" and document.probabilities[place, _NOUN] > _LIKELY / 2
        if document.traits[place, IS_PLURAL] and (is_followed_by_a_verb or stands_alone):
            yield from (
                (place, "N"),
                (place + 1, "V" if is_followed_by_a_verb and roles[place + 1] == "N" else roles[place + 1]),
            )
    # A label of two or three words, such as "Chat support", is no command.
    if roles[0] == "V" and re.match(r"VN{1,2}\.", roles) and document.probabilities[0, _NOUN] > _MAY_BE_NOUN:
        yield 0, "N"


def _missed_verbs(document: "Document", roles: str) -> Iterator[tuple[int, str]]:
    """Find the verb among the nouns that open a clause: "police arrest suspect", "the battery drains"."""
    tags, doubts, traits = document.tags, document.probabilities[:, _VERB], document.traits
    for match in _SUBJECT_WITHOUT_VERB.finditer(roles):
        start, end = match.span(1)
        opens_clause = tags[match.start() - 1] == "." or document.words[match.start() - 1].lower in ("and", "but")
        if not opens_clause or tags[end] == "V":
            continue
        for place in range(start + 1, end):
            # Exactly one of a subject and its verb ends in -s.
            if roles[place] != "N" or bool(traits[place, IS_PLURAL]) == _is_plural(document, place - 1):
                continue
            # With no article before and no object after, "water filters" is a thing and not a clause.
            if traits[place, IS_PLURAL] and roles[match.start()] != "T" and roles[place + 1] in ".OL":
                continue
            has_object_or_article = place < end - 1 or (roles[match.start()] == "T" and doubts[place] > 0.001)
            if doubts[place] > _MAY_BE_VERB or (traits[place, IS_VERB_LIKE] and has_object_or_article):
                yield place, "V"
                break


def _is_plural(document: "Document", place: int) -> bool:
    word = document.words[place]
    return word.singular != word.lower or word.lower in _PLURAL_WITHOUT_S or word.lower in document.language.not_plurals
