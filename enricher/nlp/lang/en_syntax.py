"""English syntax: the tagger's usual mistakes, and where names begin and end."""

from collections.abc import Iterator

from enricher.nlp.document import Document
from enricher.nlp.grammar import NOMINAL_OR_ADJECTIVE, NUMBER_BEFORE_A_NOUN, Correction, Role, role_pattern
from enricher.nlp.lang.base_syntax import Syntax
from enricher.nlp.person_names import start_after_title
from enricher.nlp.tags import Tag
from enricher.nlp.words import CAPITAL, IS_PLURAL, IS_VERB_LIKE, Kind

_PLURAL_WITHOUT_S = frozenset(["police", "people", "staff"])
_JOINT = role_pattern("(?<=[noun name]) [punctuation other] (?=[noun name])")
_VERB_AFTER_NOUN = role_pattern("(?<=noun) [verb participle]")
_BARE_NOUN_AND_VERB = role_pattern("(?:^|(?<=punctuation)) adjective* noun+ verb")
# The subject and whatever was taken for more of it: the first nouns of a clause, if no verb follows them.
_SUBJECT_WITHOUT_VERB = role_pattern(
    "(?:^|(?<=[punctuation other])) article? adjective*+ ([noun name]{2,}+) (?![verb participle])"
)
_SHORT_COMMAND = role_pattern("verb noun{1,2} punctuation")
_ENDS_A_PHRASE = frozenset([Role.PUNCTUATION, Role.OTHER, Role.LINKER])
# Doubts of the tagger that are enough to overrule it where the grammar is on their side.
_MAY_BE_NOUN = 0.02
_MAY_BE_VERB = 0.06
_LIKELY = 0.3
# The grammar of English links only two parts, so a longer chain is left alone.
_LINKED_NAME = role_pattern("(?<![noun name linker]) [noun name]{1,3}+ (linker) article? name++ (?!linker)")
_OWNED_NOUN = role_pattern("(?<!name) name possessive noun")
# "Parkinson's" is about as common as "Parkinson", which shows it to be mostly part of a term.
_POSSESSIVE_LAG = 0.4


class EnglishSyntax(Syntax):
    def role_corrections(self, document: Document, roles: str) -> Iterator[Correction]:
        yield from _around_numbers(document, roles)
        yield from _missed_nouns(document, roles)
        yield from _missed_verbs(document, roles)
        yield from _joints(document, roles)

    def phrase_breaks(self, document: Document) -> Iterator[int]:
        yield from _fresh_starts(document)

    def indivisible_spans(self, document: Document) -> Iterator[tuple[int, int]]:
        yield from _linked_names(document)
        yield from _eponyms(document)


def _around_numbers(document: Document, roles: str) -> Iterator[Correction]:
    words = document.words
    for number in NUMBER_BEFORE_A_NOUN.finditer(roles):
        index = number.start()
        if words[index + 1].kind == Kind.UNIT and not words[index + 1].text.isupper():
            continue
        if words[index + 1].lower == "per" and roles[index + 2] == Role.NOUN:
            # The unit of a rate: "a 3 per cent fall", "a $5 per user fee".
            yield index + 2, Role.OTHER
        elif roles[index - 1] == roles[index + 1] == Role.NOUN:
            # A number that counts nothing is a modifier: "type 2 diabetes".
            is_digit = len(words[index].text) == 1
            if is_digit and not document.traits[[index - 1, index + 1], IS_PLURAL].any():
                yield index, Role.ADJECTIVE


def _joints(document: Document, roles: str) -> Iterator[Correction]:
    """What holds a name together: Procter & Gamble, the Food and Drug Administration."""
    words = document.words
    for match in _JOINT.finditer(roles):
        index = match.start()
        if words[index].text not in ("&", "and") or not document.traits[[index - 1, index + 1], CAPITAL].all():
            continue
        # Two ordinary words that share a third are one name. Two people are not.
        around = (index - 1, index + 1, index + 2)
        are_ordinary = all(words[position].text.istitle() and document.is_ordinary(position) for position in around)
        if words[index].text == "&" or are_ordinary:
            yield from ((index - 1, Role.NAME), (index, Role.LINKER), (index + 1, Role.NAME))


def _missed_nouns(document: Document, roles: str) -> Iterator[Correction]:
    """After a singular noun, a bare verb cannot agree with it: "root rot", "password reset", "data set"."""
    words = document.words
    as_noun = document.probabilities[:, Tag.NOUN]
    for match in _VERB_AFTER_NOUN.finditer(roles):
        index = match.start()
        is_bare = not words[index].lower.endswith(("s", "ed"))
        is_compound = words[index - 1].lower + words[index].lower in document.lexicon.common_words
        may_be_noun = (is_compound and roles[index + 1] != Role.ARTICLE) or as_noun[index] > _MAY_BE_NOUN
        if is_bare and may_be_noun and not _is_plural(document, index - 1):
            yield index, Role.NOUN
    for match in _BARE_NOUN_AND_VERB.finditer(roles):
        index = match.end() - 1
        is_followed_by_a_verb = document.probabilities[index + 1, Tag.VERB] > _LIKELY
        stands_alone = roles[index + 1] in _ENDS_A_PHRASE and as_noun[index] > _LIKELY / 2
        if document.traits[index, IS_PLURAL] and (is_followed_by_a_verb or stands_alone):
            yield index, Role.NOUN
            if is_followed_by_a_verb and roles[index + 1] == Role.NOUN:
                yield index + 1, Role.VERB
    # A label of two or three words, such as "Chat support", is no command.
    if _SHORT_COMMAND.match(roles) and as_noun[0] > _MAY_BE_NOUN:
        yield 0, Role.NOUN


def _missed_verbs(document: Document, roles: str) -> Iterator[Correction]:
    """Find the verb among the nouns that open a clause: "police arrest suspect", "the battery drains"."""
    tags = document.tags
    doubts = document.probabilities[:, Tag.VERB]
    traits = document.traits
    for match in _SUBJECT_WITHOUT_VERB.finditer(roles):
        start, end = match.span(1)
        before = match.start() - 1
        opens_clause = tags[before] == Tag.PUNCTUATION or document.words[before].lower in ("and", "but", "as")
        if not opens_clause or tags[end] == Tag.VERB:
            continue
        has_article = roles[match.start()] == Role.ARTICLE
        for index in range(start + 1, end):
            # Exactly one of a subject and its verb ends in -s.
            if roles[index] != Role.NOUN or bool(traits[index, IS_PLURAL]) == _is_plural(document, index - 1):
                continue
            # With no article before and no object after, "water filters" is a thing and not a clause.
            if traits[index, IS_PLURAL] and not has_article and roles[index + 1] in _ENDS_A_PHRASE:
                continue
            has_object_or_article = index < end - 1 or (has_article and doubts[index] > 0.001)
            if doubts[index] > _MAY_BE_VERB or (traits[index, IS_VERB_LIKE] and has_object_or_article):
                yield index, Role.VERB
                break


def _is_plural(document: Document, index: int) -> bool:
    lower = document.words[index].lower
    if document.traits[index, IS_PLURAL]:
        return True
    return lower in _PLURAL_WITHOUT_S or lower in document.language.not_plurals


def _fresh_starts(document: Document) -> Iterator[int]:
    """ "The capital Damascus" is two phrases, and "in the U.S. Officials said" is two sentences."""
    roles = document.roles
    words = document.words
    for index in document.traits[:, CAPITAL].nonzero()[0].tolist():
        word = words[index].text
        before = words[index - 1].text
        if len(word) > 2 and word.istitle() and roles[index] in NOMINAL_OR_ADJECTIVE:
            if roles[index] == Role.NAME:
                is_fresh = roles[index - 1] == Role.NOUN and (
                    before.islower() or _is_opening_title(document, index - 1)
                )
                is_fresh = is_fresh or (before.endswith(".") and _follows_a_sentence(document, index))
            else:
                is_fresh = before.endswith(".") and len(before) > 2
            if is_fresh:
                yield index


def _follows_a_sentence(document: Document, index: int) -> bool:
    """An abbreviation after a preposition may end one: a name with a verb of its own starts the next."""
    before = index - 2 - (document.roles[index - 2] == Role.ARTICLE)
    is_object = document.words[index - 1].kind == Kind.ACRONYM and document.tags[before] == Tag.PREPOSITION
    return bool(is_object and document.tags[index + 1] == Tag.VERB)


def _is_opening_title(document: Document, index: int) -> bool:
    return document.roles[index - 1] == Role.PUNCTUATION and document.words[index].lower in document.lexicon.titles


def _linked_names(document: Document) -> Iterator[tuple[int, int]]:
    """The Bank of England and Procter & Gamble are one name each. Jo Okafor of Boston is two."""
    words = document.words
    for name in _LINKED_NAME.finditer(document.roles):
        link = name.start(1)
        end = name.end()
        start = name.start()
        while start < link and not words[start].text[0].isupper():
            start += 1
        after = link + 1 + (document.roles[link + 1] == Role.ARTICLE)
        if start == link or not all(word.text[0].isupper() for word in (*words[start:link], words[after])):
            continue
        is_sentence_case = document.roles[link - 2 : link] == Role.PUNCTUATION + Role.NOUN
        is_one = words[link].text != "of" or (document.is_ordinary(link - 1) and not is_sentence_case)
        if is_one and end - after <= 2 and start_after_title(document, after, end) == after:
            yield start, end


def _eponyms(document: Document) -> Iterator[tuple[int, int]]:
    """ "Hodgkin's lymphoma" is one term, if the language or this text hardly knows the name by itself."""
    words = document.words
    zipf = document.lexicon.zipf
    owned: dict[tuple[str, str], list[int]] = {}
    for match in _OWNED_NOUN.finditer(document.roles):
        owned.setdefault((words[match.start()].lower, words[match.end() - 1].key), []).append(match.start())
    for (name, _), starts in owned.items():
        is_mostly_owner = zipf.get(f"{name}'s", -1) >= zipf.get(name, 0) - _POSSESSIVE_LAG
        if is_mostly_owner or 1 < len(starts) == document.counts[name]:
            for start in starts:
                yield start, start + 3
