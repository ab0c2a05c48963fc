"""Where names begin and end, so that no candidate cuts one in two, runs into one, or holds a person's title."""

import re
from collections.abc import Iterator, Set
from dataclasses import dataclass, field

from enricher.nlp.document import Document
from enricher.nlp.grammar import NOMINAL_OR_ADJECTIVE, Role, role_pattern
from enricher.nlp.lang.shared import NAME_PARTICLES
from enricher.nlp.tagger import Tag
from enricher.nlp.words import CAPITAL, Kind

_SEVERAL_NAMES = role_pattern("name{2,}")
# The grammar of English links only two parts, so a longer chain is left alone.
_LINKED_NAME = role_pattern("(?<![noun name linker]) [noun name]{1,3}+ (linker) article? name++ (?!linker)")
_OWNED_NOUN = role_pattern("(?<!name) name possessive noun")
_AFTER_A_NUMBER = role_pattern("name number (name{1,2}+) (?![name number])")
_SCORE = role_pattern("name (number) name{1,3}+ (number)")
_MODEL_NUMBER = re.compile(r"[A-Z]{1,3}-?\d[\w-]*")
_TRADE = re.compile(r"...(?:er|or|ist|ian|man|eur|ant)$")
_LONGEST_NAME = 5
# On the Zipf scale. After a title, a commoner word is no surname: "Captain America".
_COMMONEST_SURNAME, _RAREST_TRADE = 5.0, 3.0
# "Parkinson's" is about as common as "Parkinson", which shows it to be mostly part of a term.
_POSSESSIVE_LAG, _PLURAL_LAG = 0.4, 0.9


@dataclass
class Bounds:
    """Places between words, each numbered as the word after it."""

    # No phrase runs across these.
    breaks: set[int] = field(default_factory=set)
    no_start: set[int] = field(default_factory=set)
    no_end: set[int] = field(default_factory=set)

    def join(self, start: int, end: int) -> None:
        """No part of these words stands for the whole."""
        self.no_start.update(range(start + 1, end))
        self.no_end.update(range(start + 1, end))


def find_bounds(document: Document) -> Bounds:
    bounds = Bounds()
    if document.language.code == "en":
        bounds.breaks.update(_fresh_starts(document), _scores(document))
        for start, end in (*_linked_names(document), *_eponyms(document), *_model_suffixes(document)):
            bounds.join(start, end)
    for run in _SEVERAL_NAMES.finditer(document.roles):
        start, end = run.span()
        if (first := start_after_title(document, start, end)) > start:
            bounds.breaks.add(first)
            # A title says little of a document whose subject is its holder.
            bounds.no_end.update(range(start + 1, first + 1))
        _keep_whole(document, first, end, bounds)
    return bounds


def start_after_title(document: Document, start: int, end: int) -> int:
    """Where a person's own name starts among these words: after "Chef", or after "Secretary of State"."""
    words, titles = document.words, document.lexicon.titles
    if words[start - 1].text == "of" and words[start - 2].text.istitle() and words[start - 2].lower in titles:
        is_person = end - start > 2 and not document.is_ordinary(end - 2)
        return end - 2 if is_person else start
    for first in range(min(end - 1, start + _LONGEST_NAME), start, -1):
        if not words[first].text.istitle() or end - first > _LONGEST_NAME:
            continue
        proper = [not document.is_ordinary(place) for place in range(first, end)]
        if is_title(words[first - 1].text, titles):
            is_person = any(proper) and (len(proper) > 1 or words[first].zipf < _COMMONEST_SURNAME)
        else:
            # A title that we do not know needs a first name and a surname that are nothing else, or seldom.
            is_person = (
                len(proper) > 1
                and any(proper)
                and _is_a_trade(document, first - 1)
                and all(_is_mostly_a_name(document, place) for place in range(first, end))
            )
        if is_person:
            return first
    return start


def is_title(word: str, titles: Set[str]) -> bool:
    """Also "Dr." and "Attorney-General"."""
    return word.lower().rstrip(".").rpartition("-")[2] in titles


def start_of_full_name(document: Document, end: int) -> int:
    """Where the person's name starts that ends here, in a run of two names or more."""
    words, start = document.words, end - 2
    while end - start <= _LONGEST_NAME and document.roles[start - 1] == Role.NAME:
        start -= 1
    first = start_after_title(document, start, end)
    if end - first <= 2 or end - first > _LONGEST_NAME or not words[first].text.istitle():
        return max(first, end - 2)
    # With no title to show where it starts, what comes before the last two may be a "Democrat" or a "Sydney".
    is_titled = first > start or is_title(words[first - 1].text, document.lexicon.titles)
    has_a_middle_name = end - first == 3 and _is_mostly_a_name(document, first) and not _is_counted(document, first)
    return first if is_titled or has_a_middle_name else end - 2


def _is_a_trade(document: Document, place: int) -> bool:
    word = document.words[place]
    return (
        bool(_TRADE.search(word.lower))
        and document.is_ordinary(place)
        and word.zipf > _RAREST_TRADE
        and _is_counted(document, place)
    )


def _is_counted(document: Document, place: int) -> bool:
    """Whether its plural is common, as that of "painter" is and that of "Oliver" is not."""
    word, lexicon = document.words[place], document.lexicon
    plurals = lexicon.inflection.forms(word.lower) - {word.lower}
    return any(lexicon.zipf.get(plural, 0) > word.zipf - _PLURAL_LAG for plural in plurals)


def _is_mostly_a_name(document: Document, place: int) -> bool:
    word = document.words[place]
    return (
        not document.is_ordinary(place)
        or word.text in NAME_PARTICLES
        or document.lexicon.usual_form(word.text).istitle()
    )


def _fresh_starts(document: Document) -> Iterator[int]:
    """ "The capital Damascus" is two phrases, and "in the U.S. Officials said" is two sentences."""
    roles, words = document.roles, document.words
    for place in document.traits[:, CAPITAL].nonzero()[0].tolist():
        word, before = words[place].text, words[place - 1].text
        if len(word) > 2 and word.istitle() and roles[place] in NOMINAL_OR_ADJECTIVE:
            if roles[place] == Role.NAME:
                is_fresh = roles[place - 1] == Role.NOUN and (
                    before.islower() or _is_opening_title(document, place - 1)
                )
                is_fresh = is_fresh or (before.endswith(".") and _follows_a_sentence(document, place))
            else:
                is_fresh = before.endswith(".") and len(before) > 2
            if is_fresh:
                yield place


def _scores(document: Document) -> Iterator[int]:
    """The numbers in "Chelsea 2 Arsenal 1" belong to neither name."""
    for score in _SCORE.finditer(document.roles):
        if all(len(document.words[score.start(side)].text) <= 2 for side in (1, 2)):
            yield from (score.start(1), score.end(1), score.start(2))


def _follows_a_sentence(document: Document, place: int) -> bool:
    """An abbreviation after a preposition may end one: a name with a verb of its own starts the next."""
    before = place - 2 - (document.roles[place - 2] == Role.ARTICLE)
    is_object = document.words[place - 1].kind == Kind.ACRONYM and document.tags[before] == Tag.PREPOSITION
    return bool(is_object and document.tags[place + 1] == Tag.VERB)


def _is_opening_title(document: Document, place: int) -> bool:
    return document.roles[place - 1] == Role.PUNCTUATION and document.words[place].lower in document.lexicon.titles


def _keep_whole(document: Document, start: int, end: int, bounds: Bounds) -> None:
    """ "Président Emmanuel" is nobody, though "Macron" is somebody. No part of a "Galaxy S24 Ultra" is the whole."""
    words = document.words
    texts = [document.written.get(word.text, word.text) for word in words[start:end]]
    particles = [place for place, text in enumerate(texts, start) if text.partition("-")[0] in NAME_PARTICLES]
    capitalised = [text for text in texts if text[0].isupper() and text[-1] != "."]
    if len(capitalised) + len(particles) < len(texts) or len(capitalised) > _LONGEST_NAME:
        return
    # The ranker would pass over a longer one, which is then found by its surname.
    has_a_particle = bool(particles) and particles[0] > start and len(texts) < _LONGEST_NAME
    if has_a_particle or any(_MODEL_NUMBER.fullmatch(text) for text in texts[1:]):
        bounds.join(start, end)
    elif len(texts) <= 3 or particles or is_title(words[start - 1].text, document.lexicon.titles):
        # A longer run of capitals is more often a heading.
        bounds.no_end.update(place for place in range(start + 1, end) if words[place].text.istitle())


def _linked_names(document: Document) -> Iterator[tuple[int, int]]:
    """The Bank of England and Procter & Gamble are one name each. Jo Okafor of Boston is two."""
    words = document.words
    for name in _LINKED_NAME.finditer(document.roles):
        link, end = name.start(1), name.end()
        start = next((at for at in range(name.start(), link) if words[at].text[0].isupper()), link)
        after = link + 1 + (document.roles[link + 1] == Role.ARTICLE)
        if start == link or not all(word.text[0].isupper() for word in (*words[start:link], words[after])):
            continue
        is_sentence_case = document.roles[link - 2 : link] == Role.PUNCTUATION + Role.NOUN
        is_one = words[link].text != "of" or (document.is_ordinary(link - 1) and not is_sentence_case)
        if is_one and end - after <= 2 and start_after_title(document, after, end) == after:
            yield start, end


def _model_suffixes(document: Document) -> Iterator[tuple[int, int]]:
    """The end of "RTX 4070 Ti" or "iPhone 15 Pro Max" is nothing by itself, as a surname after a number would be."""
    for match in _AFTER_A_NUMBER.finditer(document.roles):
        start, end = match.span(1)
        words = [(document.words[place].text, document.is_ordinary(place)) for place in range(start, end)]
        if all(
            not text.islower() and (is_ordinary or len(text) < 3 or not text.istitle()) for text, is_ordinary in words
        ):
            yield start - 1, end


def _eponyms(document: Document) -> Iterator[tuple[int, int]]:
    """ "Hodgkin's lymphoma" is one term, if the language or this text hardly knows the name by itself."""
    words, zipf = document.words, document.lexicon.zipf
    owned: dict[tuple[str, str], list[int]] = {}
    for match in _OWNED_NOUN.finditer(document.roles):
        owned.setdefault((words[match.start()].lower, words[match.end() - 1].key), []).append(match.start())
    for (name, _), starts in owned.items():
        is_mostly_owner = zipf.get(f"{name}'s", -1) >= zipf.get(name, 0) - _POSSESSIVE_LAG
        if is_mostly_owner or 1 < len(starts) == document.counts[name]:
            yield from ((start, start + 3) for start in starts)
