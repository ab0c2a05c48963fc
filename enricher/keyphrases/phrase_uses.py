"""How one document of a sample uses its phrases, names and acronyms."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from enricher.keyphrases.labels import label_of
from enricher.methods.ranking import Ranking
from enricher.nlp.acronyms import acronyms_of
from enricher.nlp.document import Document
from enricher.nlp.grammar import NOMINAL, NOMINAL_OR_ADJECTIVE, Role, role_pattern
from enricher.nlp.words import FUNCTION_WORDS, Kind

VOTES = 5
# As evidence of an acronym's long form, a definition in brackets counts threefold.
_DEFINITION = 3
# Two or three words of a name, of which the first is rare enough to be a first name and not "President" or "South".
_NAME = role_pattern("(?=(name{2,3})(?!name))")
_RARE_ENOUGH_TO_NAME = 4.5
_NAME_LINKS = ("of", "for")


class _Use(NamedTuple):
    """Of one phrase in one document."""

    key: str
    occurrences: int
    score: float
    label: str | None
    as_acronym: bool
    # As an ordinary word, in a document that uses capitals.
    as_word: bool
    # Always in a longer name, as "Cup" or "Environmental Prediction" is.
    in_a_name: bool
    # With a capital where every word has one, as in "100% Cotton".
    in_a_list: bool


class DocumentPhrases(NamedTuple):
    """What one document adds to the counts. It is plain data, so another process can make it."""

    uses: list[_Use]
    # Each an acronym, its long form's key and how strong the evidence is; and each a short name with its full one.
    long_forms: list[tuple[str, str, int]]
    full_names: list[tuple[str, str]]


def observe_phrases(document: Document, ranking: Ranking, labelled: Counter[str]) -> DocumentPhrases:
    """`labelled` counts the labels made so far, since a few are enough to tell a phrase's usual one."""
    candidates = ranking.candidates
    uses = []
    uses_capitals = any(word.text != word.lower for word in document.words[:60])
    is_listed = _in_lists(document)
    rows = zip(candidates.keys, candidates.counts.tolist(), ranking.scores.tolist(), strict=True)
    for phrase, (key, occurrences, score) in enumerate(rows):
        spans = candidates.spans(phrase)
        start, end = spans[0]
        word = document.words[start]
        is_alone = end - start == 1
        labelled[key] += 1
        label = label_of(document, spans) if labelled[key] <= VOTES else None
        as_word = is_alone and uses_capitals and word.text.islower()
        has_a_capital = word.text != word.lower and not document.language.capitalises_nouns
        if is_alone:
            is_everyday = word.text.istitle() and document.is_ordinary(start)
            is_a_part = is_everyday and all(_adjoins_a_name(document, position) for position, _ in spans)
            in_a_name = is_a_part or _is_a_prefix(document, spans)
        else:
            in_a_name = has_a_capital and all(_is_inside_a_name(document, *span) for span in spans)
        is_titled = is_alone and has_a_capital and word.text.istitle()
        in_a_list = is_titled and any(is_listed[position] for position, _ in spans)
        as_acronym = is_alone and word.kind == Kind.ACRONYM
        uses.append(_Use(key, occurrences, score, label, as_acronym, as_word, in_a_name, in_a_list))
    acronyms = {use.key for use in uses if use.as_acronym}
    long_forms = list(_long_forms(document, ranking, acronyms))
    return DocumentPhrases(uses, long_forms, sorted(set(_full_names(document, ranking))))


def _in_lists(document: Document) -> list[bool]:
    """Whether each word is in a sentence that has no word in lower case, other than the title."""
    is_lower_case = [word.text == word.lower and word.text.isalpha() for word in document.words]
    in_lower_case = np.bincount(document.sentence_of, is_lower_case)
    is_listed = in_lower_case[document.sentence_of] == 0
    is_listed[: document.title_length] = False
    return is_listed.tolist()


def _adjoins_a_name(document: Document, index: int) -> bool:
    """As both words of "World Cup" do. A common noun is no part of the name in "Rust compiler"."""
    roles = document.roles
    following = document.words[index + 1]
    return roles[index - 1] == Role.NAME or (roles[index + 1] in NOMINAL and not following.text.islower())


def _is_a_prefix(document: Document, spans: Iterable[tuple[int, int]]) -> bool:
    """As the acronym is in "PL/Python" and "GNU/Linux"."""
    return all(document.words[start].kind == Kind.ACRONYM and document.words[end].text == "/" for start, end in spans)


def _is_inside_a_name(document: Document, start: int, end: int) -> bool:
    """Whether the name goes on beyond an everyday word at one of the phrase's ends."""
    words = document.words
    titles = document.lexicon.titles

    def is_of_a_title(index: int) -> bool:
        """As each word of "Secretary of State" is."""
        return words[index].lower in titles or (
            words[index - 1].kind == Kind.LINKER and words[index - 2].lower in titles
        )

    def is_capitalised(index: int) -> bool:
        word = words[index]
        return word.text.istitle() and word.kind not in FUNCTION_WORDS and not is_of_a_title(index)

    def is_open(index: int) -> bool:
        return words[index].text.istitle() and document.is_ordinary(index)

    before = start - 1 - (words[start - 1].lower in _NAME_LINKS)
    # A headline's words may have lost their capitals.
    goes_on = is_capitalised(end) or (end < document.title_length and document.roles[end] in NOMINAL_OR_ADJECTIVE)
    return (is_open(end - 1) and goes_on) or (is_open(start) and before >= 0 and is_capitalised(before))


def _full_names(document: Document, ranking: Ranking) -> Iterator[tuple[str, str]]:
    words = document.words
    keys = set(ranking.candidates.keys)
    for name in _NAME.finditer(document.roles):
        start, end = name.span(1)
        full = "".join(document.keys[start:end])
        is_name = words[start].text.istitle() and words[end - 1].text.istitle() and full in keys
        if is_name and (words[start].zipf < _RARE_ENOUGH_TO_NAME or not document.is_ordinary(start)):
            for short_start in range(start + 1, end):
                yield "".join(document.keys[short_start:end]), full


def _long_forms(document: Document, ranking: Ranking, acronyms: set[str]) -> Iterator[tuple[str, str, int]]:
    """The phrases that spell an acronym of the same document, if they define it or are names."""
    if not acronyms:
        return
    candidates = ranking.candidates
    words = document.words
    initials = {acronym[0] for acronym in acronyms}
    # A definition that is no candidate, or does not spell the acronym, is still a rival meaning.
    unexplained = acronyms.intersection(word.key for before, word in pairwise(words) if before.text == "(")
    for phrase, key in enumerate(candidates.keys):
        if key[0] not in initials:
            continue
        start, end = candidates.span(phrase)
        for acronym in sorted(acronyms.intersection(acronyms_of(words[start:end]))):
            followers = [document.keys[stop : stop + 2] for _, stop in candidates.spans(phrase)]
            if ["(", acronym] in followers:
                unexplained.discard(acronym)
                yield acronym, key, _DEFINITION
            elif len(acronym) > 2 or (words[start].text.istitle() and words[end - 1].text.istitle()):
                yield acronym, key, 1
    for acronym in sorted(unexplained):
        yield acronym, "", _DEFINITION
