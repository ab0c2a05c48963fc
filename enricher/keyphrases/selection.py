"""Pick the best phrases of a ranking, so that no two say the same, and label them."""

import heapq
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from enricher.keyphrases.labels import Span, label_of, shared_label
from enricher.methods.ranking import Ranking
from enricher.nlp.acronyms import acronyms_of
from enricher.nlp.candidates import MAX_PHRASE_WORDS
from enricher.nlp.document import Document
from enricher.nlp.grammar import Role, role_pattern
from enricher.nlp.lang.shared import NAME_PARTICLES, PLACE_MODIFIERS
from enricher.nlp.person_names import start_of_full_name
from enricher.nlp.words import FUNCTION_WORDS, IS_PLURAL, Kind
from enricher.rules.rules import Rules

# A phrase inside a chosen one, or around it, adds less than its score says.
NESTED_DISCOUNT = 0.8
# A word that is only ever part of one longer phrase gives way to it, if that has at least this share of its score.
_FULLER_SHARE = 0.25
# Two words that are both commoner than this are no person: "Canada" is not short for "Air Canada".
_COMMONEST_NAME = 4.7
_COMPARED_OCCURRENCES = 50
_MODEL = role_pattern("name+ number name*")
_SIGNS_OF_A_MEASURE = frozenset("%\"'°×x$€£")
_TWO_NAMES = 2 * Role.NAME


@dataclass(slots=True)
class Choice:
    # Its index among the ranking's candidates.
    phrase: int
    score: float
    spans: list[Span]
    stems: frozenset[str]
    is_protected: bool
    label: str = ""


@dataclass
class Selection:
    choices: list[Choice] = field(default_factory=list)
    # The ids of the rules that blocked or relabelled one of them.
    rules: list[str] = field(default_factory=list)


def select(document: Document, ranking: Ranking, top: int, rules: Rules | None = None) -> Selection:
    selection = Selection()
    chosen = selection.choices
    labels = set()
    # Phrases that were blocked, or were another's twin. Their fragments must not take their place.
    rejected: list[Choice] = []
    for choice in _best_first(document, ranking, chosen):
        if not choice.is_protected and _is_redundant(document, choice, chosen, rejected):
            continue
        label: str | None = _label(document, ranking, choice)
        rule = rules and rules.changing(label or "", document.language.code)
        if rule:
            selection.rules.append(rule.id)
            label = rule.label
        if label is None or label.lower() in labels:
            rejected.append(choice)
            continue
        choice.label = label
        labels.add(label.lower())
        chosen.append(choice)
        if len(chosen) == top:
            break
    return selection


def _label(document: Document, ranking: Ranking, choice: Choice) -> str:
    key = ranking.candidates.keys[choice.phrase]
    if key in document.protected:
        return document.protected[key].label
    own = label_of(document, choice.spans)
    if document.profile:
        return shared_label(document, choice.spans, own, document.profile)
    return own


def _is_redundant(document: Document, choice: Choice, chosen: list[Choice], rejected: list[Choice]) -> bool:
    stems = choice.stems
    for other in chosen:
        if stems == other.stems or (len(stems) != len(other.stems) and _abbreviates(document, choice, other)):
            rejected.append(choice)
            return True
        if other.is_protected and stems > other.stems:
            continue
        if not stems.isdisjoint(other.stems) and (
            _is_inseparable(choice, other) or _is_loose_part(document, choice, other)
        ):
            return True
    return any(stems < other.stems and _always_touches(choice.spans, other.spans) for other in rejected)


def _best_first(document: Document, ranking: Ranking, chosen: list[Choice]) -> Iterator[Choice]:
    """Yield candidates by score, which falls for those that are nested with a phrase chosen meanwhile."""
    scores = ranking.scores
    words = document.words
    is_probability = ranking.is_probability
    order = (-scores).argsort(kind="stable")[: np.count_nonzero(scores > ranking.least)]
    discounted: list[tuple[float, int, Choice]] = []
    for rank, (phrase, score) in enumerate(zip(order.tolist(), scores[order].tolist(), strict=True)):
        while discounted and -discounted[0][0] >= score:
            yield heapq.heappop(discounted)[2]
        spans = ranking.candidates.spans(phrase)[:_COMPARED_OCCURRENCES]
        is_protected = ranking.candidates.keys[phrase] in document.protected
        if is_probability and spans[0][1] - spans[0][0] == 1 and not is_protected:
            phrase, spans = _fuller(document, ranking, phrase, spans)
        if is_probability and document.roles[spans[0][1]] == Role.NUMBER and not is_protected:
            phrase, spans = _with_its_number(document, ranking, phrase, spans)
        stems = frozenset([word.stem for word in words[spans[0][0] : spans[0][1]] if word.kind not in FUNCTION_WORDS])
        choice = Choice(phrase, score, spans, stems, is_protected)
        if is_probability and _is_nested(stems, chosen):
            choice.score *= NESTED_DISCOUNT
            heapq.heappush(discounted, (-choice.score, rank, choice))
        else:
            yield choice
    for _, _, choice in sorted(discounted):
        if choice.score > ranking.least:
            yield choice


def _is_nested(stems: frozenset[str], chosen: list[Choice]) -> bool:
    """Whether it is inside a chosen phrase, or around one that is not protected."""
    for other in chosen:
        if stems <= other.stems or (stems > other.stems and not other.is_protected):
            return True
    return False


def _fuller(document: Document, ranking: Ranking, phrase: int, spans: list[Span]) -> tuple[int, list[Span]]:
    """What a single word stands for: a surname for the name that introduced it, "calor" for "bomba de calor"."""
    (start, end) = spans[0]
    roles = document.roles
    candidates = ranking.candidates
    if roles[start - 1 : end] == _TWO_NAMES and roles[end] != Role.NAME:
        name = _full_name(document, spans)
        if name:
            return phrase, name
    is_name = roles[start] == Role.NAME
    count = candidates.counts.item(phrase)
    best = None
    for begin, finish, other in candidates.within(start - 2, end):
        if finish <= start or other == phrase or candidates.counts.item(other) < count:
            continue
        around = roles[begin:finish]
        is_fuller = is_name and _is_term(around, count)
        if not is_fuller and ranking.scores[other] >= _FULLER_SHARE * ranking.scores[phrase]:
            if is_name:
                is_fuller = around == _TWO_NAMES
            else:
                is_fuller = _is_compound(document, around, start - begin, count)
        if is_fuller and (best is None or ranking.scores[other] >= ranking.scores[best]):
            best = other
    if best is None:
        return phrase, spans
    return best, candidates.spans(best)[:_COMPARED_OCCURRENCES]


def _full_name(document: Document, spans: list[Span]) -> list[Span]:
    """Where the name stands that the first of these words ends, if it is a person's."""
    (start, end) = spans[0]
    words = document.words
    keys = document.keys
    before = words[start - 1]
    last = words[start]
    begin = start_of_full_name(document, end)
    is_name = (before.text.istitle() or before.text in NAME_PARTICLES) and last.text.istitle()
    is_name = is_name and before.lower not in PLACE_MODIFIERS and before.kind != Kind.ACRONYM
    is_name = is_name and begin < start and words[begin].text.istitle()
    if not is_name or min(before.zipf, last.zipf) >= _COMMONEST_NAME:
        return []
    length = end - begin
    full_spans = []
    for _, stop in spans:
        if keys[max(stop - length, 0) : stop] == keys[begin:end]:
            full_spans.append((stop - length, stop))
    return full_spans


def _with_its_number(document: Document, ranking: Ranking, phrase: int, spans: list[Span]) -> tuple[int, list[Span]]:
    """A name that always has the same number after it is a model: "Tesla Model 3", "Boeing 737 MAX"."""
    (start, end) = spans[0]
    candidates = ranking.candidates
    words = document.words
    counts_something = document.roles[end + 1] == Role.NOUN and document.traits[end + 1, IS_PLURAL]
    is_a_measure = words[end].text[-1].isalpha() or words[end + 1].text in _SIGNS_OF_A_MEASURE
    if counts_something or is_a_measure:
        return phrase, spans
    for _, finish, other in reversed(candidates.within(start, start + 1)):
        is_always = finish > end and candidates.counts[other] >= candidates.counts[phrase]
        if is_always and _MODEL.fullmatch(document.roles, start, finish) and document.roles[finish] != Role.NUMBER:
            return other, candidates.spans(other)[:_COMPARED_OCCURRENCES]
    return phrase, spans


def _is_term(roles: str, count: int) -> bool:
    """Whether a name that is always in such a phrase means little without it: "Windows 11", "Fresnel lens"."""
    return roles == Role.NAME + Role.NUMBER or (roles == Role.NAME + Role.NOUN and count > 1)


def _is_compound(document: Document, roles: str, index: int, count: int) -> bool:
    """Whether the word at `index` among these means little without the rest, as with the "heat" of "heat pump"."""
    if document.language.adjectives_follow:
        return roles == Role.NOUN + Role.LINKER + Role.NOUN and index == 2
    return (
        document.language.has_open_compounds
        and len(roles) == 2
        and (roles == 2 * Role.NOUN or (count > 1 and Role.NAME not in roles))
    )


def _is_inseparable(one: Choice, other: Choice) -> bool:
    """Whether the shorter of two phrases that share a word is never met apart from the longer."""
    if len(one.stems) < len(other.stems):
        return _always_touches(one.spans, other.spans)
    if _always_touches(other.spans, one.spans):
        return True
    return not one.stems > other.stems and _always_touches(one.spans, other.spans)


def _is_loose_part(document: Document, word: Choice, name: Choice) -> bool:
    """Whether it is one word of a name, and never stands by itself, as with the "Air" of "Nike Air Max"."""
    roles = document.roles
    if len(word.stems) != 1 or not word.stems < name.stems:
        return False
    for start, end in word.spans:
        if not document.words[start].text.istitle() or _TWO_NAMES not in roles[start - 1 : end + 1]:
            return False
    return True


def _always_touches(spans: list[Span], others: list[Span]) -> bool:
    for start, end in spans:
        near = bisect_left(others, (start - MAX_PHRASE_WORDS,))
        for begin, finish in others[near : near + 2 * MAX_PHRASE_WORDS]:
            if begin < end and start < finish:
                break
        else:
            return False
    return True


def _abbreviates(document: Document, one: Choice, other: Choice) -> bool:
    """Whether one is the other's acronym, as SVM is of "support vector machine"."""
    long, short = other, one
    if len(one.stems) > len(other.stems):
        long, short = one, other
    word = document.words[short.spans[0][0]]
    is_acronym = word.kind == Kind.ACRONYM and len(short.stems) == 1
    return is_acronym and word.key in acronyms_of(document.words[slice(*long.spans[0])])
