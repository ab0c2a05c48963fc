"""Give each word its role in the phrase grammar: the tagger's class, corrected where the text shows it to be wrong.

The taggers learnt on edited news. On headlines, tickets and listings they mostly confuse nouns with verbs.
"""

from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from enricher.nlp.grammar import NOMINAL, NOMINAL_OR_ADJECTIVE, Role, role_pattern
from enricher.nlp.lang.shared import NAME_PARTICLES
from enricher.nlp.tagger import TAG_NAMES, Tag
from enricher.nlp.words import CAPITAL, IS_PLURAL, IS_VERB_LIKE, KIND, KINDS, Kind

if TYPE_CHECKING:
    from enricher.nlp.document import Document

# A word's place, and its true role.
Correction = tuple[int, str]
_PLURAL_WITHOUT_S = frozenset(["police", "people", "staff"])
_NUMBER_BEFORE_A_NOUN = role_pattern("number (?=[noun name adjective participle gerund other])")
_JOINT = role_pattern("(?<=[noun name]) [punctuation other] (?=[noun name])")
_VERB_AFTER_NOUN = role_pattern("(?<=noun) [verb participle]")
_BARE_NOUN_AND_VERB = role_pattern("(?:^|(?<=punctuation)) adjective* noun+ verb")
# The subject and whatever was taken for more of it: the first nouns of a clause, if no verb follows them.
_SUBJECT_WITHOUT_VERB = role_pattern(
    "(?:^|(?<=[punctuation other])) article? adjective*+ ([noun name]{2,}+) (?![verb participle])"
)
_SHORT_COMMAND = role_pattern("verb noun{1,2} punctuation")
_ENDS_A_PHRASE = frozenset([Role.PUNCTUATION, Role.OTHER, Role.LINKER])
_NEVER_CAPITALISED = frozenset([Role.VERB, Role.ADVERB, Role.OTHER])
# Doubts of the tagger that are enough to overrule it where the grammar is on their side.
_MAY_BE_NOUN, _MAY_BE_VERB, _LIKELY = 0.02, 0.06, 0.3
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
    if kind in (Kind.STOP, Kind.ASIDE):
        return tagged if tag == Tag.ARTICLE else Role.OTHER
    if kind == Kind.PADDING:
        return tagged if tagged in NOMINAL else Role.OTHER
    if kind == Kind.ACRONYM and tagged not in NOMINAL_OR_ADJECTIVE:
        return Role.NAME
    if kind == Kind.HYPHENATED and tagged not in NOMINAL_OR_ADJECTIVE:
        return Role.NOUN if tag in (Tag.GERUND, Tag.VERB) else Role.ADJECTIVE
    return _ROLE_OF_KIND.get(kind, tagged)


_ROLES = np.array([[ord(_role(kind, tag)) for tag in range(len(TAG_NAMES))] for kind in KINDS], np.uint8)


def assign_roles(document: "Document") -> str:
    kinds = document.traits[:, KIND].astype(np.intp)
    roles = _ROLES[kinds, document.tags].tobytes().decode()
    corrections = [*_names(document, roles), *_after_numbers(document, roles)]
    if listed := ((kinds == Kind.ASIDE) | (kinds == Kind.DOMAIN)).nonzero()[0].tolist():
        corrections += [*_named_days(document, roles, listed), *_named_domains(document, listed)]
    for place in (kinds == Kind.HYPHENATED).nonzero()[0].tolist():
        particle, _, rest = document.words[place].text.partition("-")
        corrections += [(place, Role.NAME)] * (particle in NAME_PARTICLES and rest.istitle())
    if document.language.code == "en":
        corrections += [*_missed_nouns(document, roles), *_missed_verbs(document, roles), *_joints(document, roles)]
    elif document.language.code == "fr":
        verb_like = document.traits[:, IS_VERB_LIKE].nonzero()[0].tolist()
        corrections += [(place, Role.VERB) for place in verb_like if roles[place] == Role.ADJECTIVE]
    corrected = list(roles)
    for place, role in corrections:
        corrected[place] = role
    return "".join(corrected)


def _names(document: "Document", roles: str) -> Iterator[Correction]:
    """A capital inside a sentence makes a name of what was taken for a verb, and of the particles before it."""
    words, language = document.words, document.language
    for place in document.traits[:, CAPITAL].nonzero()[0].tolist():
        if roles[place - 1] == Role.PUNCTUATION:
            continue
        if roles[place] in _NEVER_CAPITALISED and words[place].kind == Kind.PLAIN:
            yield place, Role.NOUN if language.capitalises_nouns else Role.NAME
        first = place
        while place - first < 3 and words[first - 1].text in NAME_PARTICLES:
            first -= 1
        # Where the particle is an everyday word of the language, only a first name before it shows a surname.
        if first < place and roles[first - 1] == Role.NAME and words[first - 1].text.istitle():
            is_everyday = all(word.lower in document.lexicon.stop_words for word in words[first:place])
            if not (is_everyday and document.is_ordinary(first - 1)) and words[place].text.istitle():
                yield from ((inside, Role.NAME) for inside in range(first, place + 1))


def _after_numbers(document: "Document", roles: str) -> Iterator[Correction]:
    """A unit is no part of what it measures: "2 cups flour". A number that counts nothing is: "type 2 diabetes"."""
    words = document.words
    for place in (match.start() for match in _NUMBER_BEFORE_A_NOUN.finditer(roles)):
        if words[place + 1].kind == Kind.UNIT and not words[place + 1].text.isupper():
            yield place + 1, Role.OTHER
        elif document.language.code == "en" and words[place + 1].lower == "per" and roles[place + 2] == Role.NOUN:
            # The unit of a rate: "a 3 per cent fall", "a $5 per user fee".
            yield place + 2, Role.OTHER
        elif document.language.code == "en" and roles[place - 1] == roles[place + 1] == Role.NOUN:
            is_digit = len(words[place].text) == 1
            if is_digit and not document.traits[[place - 1, place + 1], IS_PLURAL].any():
                yield place, Role.ADJECTIVE


def _joints(document: "Document", roles: str) -> Iterator[Correction]:
    """What holds a name together: Procter & Gamble, the Food and Drug Administration."""
    words = document.words
    for place in (match.start() for match in _JOINT.finditer(roles)):
        if words[place].text not in ("&", "and") or not document.traits[[place - 1, place + 1], CAPITAL].all():
            continue
        # Two ordinary words that share a third are one name. Two people are not.
        around = (place - 1, place + 1, place + 2)
        if words[place].text == "&" or all(words[at].text.istitle() and document.is_ordinary(at) for at in around):
            yield from ((place - 1, Role.NAME), (place, Role.LINKER), (place + 1, Role.NAME))


def _named_days(document: "Document", roles: str, places: list[int]) -> Iterator[Correction]:
    """A word for a date belongs to a phrase only in another sense: Black Friday, a protest march, la planète Mars."""
    words = document.words
    for place in (place for place in places if words[place].kind == Kind.ASIDE):
        if not words[place].text.istitle():
            is_counted = roles[place - 1] in (Role.NOUN, Role.ARTICLE) and document.tags[place] == Tag.NOUN
            if is_counted and document.lexicon.zipf.get(words[place].lower + "ing"):
                yield place, Role.NOUN
        elif document.language.adjectives_follow:
            if roles[place - 1] not in (Role.PUNCTUATION, Role.NUMBER):
                yield place, Role.NAME
        elif words[place].lower.endswith("day") and words[place - 1].text.istitle():
            is_alone = roles[place - 2] not in NOMINAL and roles[place - 1] in (Role.NAME, Role.ADJECTIVE)
            if is_alone and document.is_ordinary(place - 1):
                yield place, Role.NAME


def _named_domains(document: "Document", places: list[int]) -> Iterator[Correction]:
    """A domain is a name, and not a mere address, if the title has it or the text repeats it."""
    domains = {place: document.words[place].lower for place in places if document.words[place].kind == Kind.DOMAIN}
    counts = Counter(domains.values())
    yield from ((at, Role.NAME) for at, name in domains.items() if counts[name] > 1 or at < document.title_length)


def _missed_nouns(document: "Document", roles: str) -> Iterator[Correction]:
    """After a singular noun, a bare verb cannot agree with it: "root rot", "password reset", "data set"."""
    words, as_noun = document.words, document.probabilities[:, Tag.NOUN]
    for place in (match.start() for match in _VERB_AFTER_NOUN.finditer(roles)):
        is_bare = not words[place].lower.endswith(("s", "ed"))
        is_compound = words[place - 1].lower + words[place].lower in document.lexicon.common_words
        may_be_noun = (is_compound and roles[place + 1] != Role.ARTICLE) or as_noun[place] > _MAY_BE_NOUN
        if is_bare and may_be_noun and not _is_plural(document, place - 1):
            yield place, Role.NOUN
    for place in (match.end() - 1 for match in _BARE_NOUN_AND_VERB.finditer(roles)):
        is_followed_by_a_verb = document.probabilities[place + 1, Tag.VERB] > _LIKELY
        stands_alone = roles[place + 1] in _ENDS_A_PHRASE and as_noun[place] > _LIKELY / 2
        if document.traits[place, IS_PLURAL] and (is_followed_by_a_verb or stands_alone):
            yield place, Role.NOUN
            if is_followed_by_a_verb and roles[place + 1] == Role.NOUN:
                yield place + 1, Role.VERB
    # A label of two or three words, such as "Chat support", is no command.
    if _SHORT_COMMAND.match(roles) and as_noun[0] > _MAY_BE_NOUN:
        yield 0, Role.NOUN


def _missed_verbs(document: "Document", roles: str) -> Iterator[Correction]:
    """Find the verb among the nouns that open a clause: "police arrest suspect", "the battery drains"."""
    tags, doubts, traits = document.tags, document.probabilities[:, Tag.VERB], document.traits
    for match in _SUBJECT_WITHOUT_VERB.finditer(roles):
        (start, end), before = match.span(1), match.start() - 1
        opens_clause = tags[before] == Tag.PUNCTUATION or document.words[before].lower in ("and", "but", "as")
        if not opens_clause or tags[end] == Tag.VERB:
            continue
        has_article = roles[match.start()] == Role.ARTICLE
        for place in range(start + 1, end):
            # Exactly one of a subject and its verb ends in -s.
            if roles[place] != Role.NOUN or bool(traits[place, IS_PLURAL]) == _is_plural(document, place - 1):
                continue
            # With no article before and no object after, "water filters" is a thing and not a clause.
            if traits[place, IS_PLURAL] and not has_article and roles[place + 1] in _ENDS_A_PHRASE:
                continue
            has_object_or_article = place < end - 1 or (has_article and doubts[place] > 0.001)
            if doubts[place] > _MAY_BE_VERB or (traits[place, IS_VERB_LIKE] and has_object_or_article):
                yield place, Role.VERB
                break


def _is_plural(document: "Document", place: int) -> bool:
    lower = document.words[place].lower
    return (
        bool(document.traits[place, IS_PLURAL]) or lower in _PLURAL_WITHOUT_S or lower in document.language.not_plurals
    )
