"""Give each word its role in the phrase grammar: the tagger's class, corrected where the text shows it to be wrong.

The taggers learnt on edited news. On headlines, tickets and listings they mostly confuse nouns with verbs.
"""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from enricher.nlp.document import Document
from enricher.nlp.grammar import NOMINAL, NOMINAL_OR_ADJECTIVE, NUMBER_BEFORE_A_NOUN, Correction, Role, role_pattern
from enricher.nlp.lang.shared import NAME_PARTICLES
from enricher.nlp.lang.syntax import syntax_of
from enricher.nlp.tags import TAG_NAMES, Tag
from enricher.nlp.words import CAPITAL, KIND, KINDS, Kind

_NUMBER_IN_A_NAME = role_pattern("(?<=name) number | (?<=number) [number noun]")
_BEFORE_A_REFERENCE = role_pattern("[noun name] (?=punctuation? number)")
_LONGEST_ABBREVIATION = 4
# On the Zipf scale.
_COMMONEST_ABBREVIATION = 4.3
_NEVER_CAPITALISED = frozenset([Role.VERB, Role.ADVERB, Role.OTHER])
_ROLE_OF_KIND = {
    Kind.PUNCTUATION: Role.PUNCTUATION,
    Kind.NUMBER: Role.NUMBER,
    Kind.LINKER: Role.LINKER,
    Kind.POSSESSIVE: Role.POSSESSIVE,
    Kind.MODIFIER: Role.ADJECTIVE,
    Kind.DOMAIN: Role.OTHER,
}


def _role(kind: int, tag: int) -> str:
    tagged = Role.OTHER if tag in (Tag.PREPOSITION, Tag.PUNCTUATION) else getattr(Role, TAG_NAMES[tag])
    if kind in (Kind.STOP, Kind.DATE_OR_AMOUNT):
        return tagged if tag == Tag.ARTICLE else Role.OTHER
    if kind == Kind.FILLER:
        return tagged if tagged in NOMINAL else Role.OTHER
    if kind == Kind.ACRONYM and tagged not in NOMINAL_OR_ADJECTIVE:
        return Role.NAME
    if kind == Kind.HYPHENATED and tagged not in NOMINAL_OR_ADJECTIVE:
        return Role.NOUN if tag in (Tag.GERUND, Tag.VERB) else Role.ADJECTIVE
    return _ROLE_OF_KIND.get(kind, tagged)


def _role_table() -> np.ndarray:
    """The code of each role's letter, by a word's kind and tag."""
    table = np.empty((len(KINDS), len(TAG_NAMES)), np.uint8)
    for kind, tag in np.ndindex(table.shape):
        table[kind, tag] = ord(_role(kind, tag))
    return table


_ROLES = _role_table()


def assign_roles(document: Document) -> str:
    kinds = document.traits[:, KIND].astype(np.intp)
    roles = _ROLES[kinds, document.tags].tobytes().decode()
    corrections = [
        *_names(document, roles),
        *_units(document, roles),
        *_codes(document, roles),
        *_citations(document, roles),
    ]
    listed = ((kinds == Kind.DATE_OR_AMOUNT) | (kinds == Kind.DOMAIN)).nonzero()[0].tolist()
    if listed:
        corrections += _named_days(document, roles, listed)
        corrections += _named_domains(document, listed)
    for index in (kinds == Kind.HYPHENATED).nonzero()[0].tolist():
        particle, _, rest = document.words[index].text.partition("-")
        if particle in NAME_PARTICLES and rest.istitle():
            corrections.append((index, Role.NAME))
    corrections += syntax_of(document.language).role_corrections(document, roles)
    corrected = list(roles)
    for index, role in corrections:
        corrected[index] = role
    return "".join(corrected)


def _names(document: Document, roles: str) -> Iterator[Correction]:
    """A capital inside a sentence makes a name of what was taken for a verb, and of the particles before it."""
    words = document.words
    language = document.language
    for index in document.traits[:, CAPITAL].nonzero()[0].tolist():
        if roles[index - 1] == Role.PUNCTUATION:
            continue
        if roles[index] in _NEVER_CAPITALISED and words[index].kind == Kind.PLAIN:
            yield index, Role.NOUN if language.capitalises_nouns else Role.NAME
        first = index
        while index - first < 3 and words[first - 1].text in NAME_PARTICLES:
            first -= 1
        # Where the particle is an everyday word of the language, only a first name before it shows a surname.
        if first < index and roles[first - 1] == Role.NAME and words[first - 1].text.istitle():
            is_everyday = all(word.lower in document.lexicon.stop_words for word in words[first:index])
            if not (is_everyday and document.is_ordinary(first - 1)) and words[index].text.istitle():
                for inside in range(first, index + 1):
                    yield inside, Role.NAME


def _units(document: Document, roles: str) -> Iterator[Correction]:
    """A unit is no part of what it measures: "2 cups flour"."""
    for number in NUMBER_BEFORE_A_NOUN.finditer(roles):
        following = document.words[number.end()]
        if following.kind == Kind.UNIT and not following.text.isupper():
            yield number.end(), Role.OTHER


def _codes(document: Document, roles: str) -> Iterator[Correction]:
    """The tagger takes "7800X3D" for a number or a noun."""
    for number in _NUMBER_IN_A_NAME.finditer(roles):
        word = document.words[number.start()]
        if word.text[0].isdigit() and word.kind != Kind.NUMBER and word.text != word.lower:
            yield number.start(), Role.NAME


def _citations(document: Document, roles: str) -> Iterator[Correction]:
    """An abbreviation that leads to a number: "Art. 17", "pp. 1-88", "512 F.3d 884"."""
    for match in _BEFORE_A_REFERENCE.finditer(roles):
        index = match.start()
        word = document.words[index]
        if document.words[index + 1].text == "." and not word.space:
            is_abbreviation = word.text.istitle() or (word.text.islower() and word.zipf < _COMMONEST_ABBREVIATION)
            if is_abbreviation and len(word.text) <= _LONGEST_ABBREVIATION and roles[index - 1] != Role.NAME:
                yield index, Role.OTHER
        elif "." in word.text and roles[index - 1] == Role.NUMBER:
            yield index, Role.OTHER


def _named_days(document: Document, roles: str, indices: list[int]) -> Iterator[Correction]:
    """A word for a date belongs to a phrase only in another sense: Black Friday, a protest march, la planète Mars."""
    words = document.words
    for index in indices:
        if words[index].kind != Kind.DATE_OR_AMOUNT:
            continue
        if not words[index].text.istitle():
            is_counted = roles[index - 1] in (Role.NOUN, Role.ARTICLE) and document.tags[index] == Tag.NOUN
            if is_counted and document.lexicon.zipf.get(words[index].lower + "ing"):
                yield index, Role.NOUN
        elif document.language.adjectives_follow:
            if roles[index - 1] not in (Role.PUNCTUATION, Role.NUMBER):
                yield index, Role.NAME
        elif words[index].lower.endswith("day") and words[index - 1].text.istitle():
            is_alone = roles[index - 2] not in NOMINAL and roles[index - 1] in (Role.NAME, Role.ADJECTIVE)
            if is_alone and document.is_ordinary(index - 1):
                yield index, Role.NAME


def _named_domains(document: Document, indices: list[int]) -> Iterator[Correction]:
    """A domain is a name, and not a mere address, if the title has it or the text repeats it."""
    domains = {index: document.words[index].lower for index in indices if document.words[index].kind == Kind.DOMAIN}
    counts = Counter(domains.values())
    for index, name in domains.items():
        if counts[name] > 1 or index < document.title_length:
            yield index, Role.NAME
