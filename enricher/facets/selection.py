"""Pick the best phrases of a ranking, so that no two say the same."""

import heapq
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from enricher.facets.labels import Span, label_of
from enricher.methods.ranking import Ranking
from enricher.text.candidates import LONGEST_PHRASE
from enricher.text.document import Document
from enricher.text.words import Word

# A phrase inside a chosen one, or around it, adds less than its score says.
NESTED_DISCOUNT = 0.75
_PLACE_MODIFIERS = frozenset("north south east west northern southern eastern western central new upper lower".split())
# Two words that are both commoner than this are no person: "Canada" is not short for "Air Canada".
_COMMONEST_NAME = 4.7
_COMPARED_OCCURRENCES = 50


@dataclass(slots=True)
class Choice:
    # Its index among the ranking's candidates.
    phrase: int
    score: float
    spans: list[Span]
    stems: frozenset[str]
    label: str = ""


def select(document: Document, ranking: Ranking, top: int) -> list[Choice]:
    chosen: list[Choice] = []
    labels: set[str] = set()
    has_acronym = False
    for choice in _best_first(document, ranking, chosen):
        if any(_repeats(document, choice, other) for other in chosen if not choice.stems.isdisjoint(other.stems)):
            continue
        has_acronym = has_acronym or document.words[choice.spans[0][0]].kind == "a"
        if has_acronym and any(_abbreviates(document, choice, other) for other in chosen):
            continue
        choice.label = label_of(document, choice.spans)
        if choice.label.lower() not in labels:
            labels.add(choice.label.lower())
            chosen.append(choice)
        if len(chosen) == top:
            break
    return chosen


def _best_first(document: Document, ranking: Ranking, chosen: list[Choice]) -> Iterator[Choice]:
    """Yield candidates by score, which falls for those that are nested with a phrase chosen meanwhile."""
    scores, words = ranking.scores, document.words
    order = np.argsort(-scores, kind="stable")[: np.count_nonzero(scores > ranking.least)]
    discounted: list[tuple[float, int, Choice]] = []
    for phrase, score in zip(order.tolist(), scores[order].tolist(), strict=True):
        while discounted and -discounted[0][0] >= score:
            yield heapq.heappop(discounted)[2]
        spans = _with_full_name(document, ranking.candidates.spans(phrase)[:_COMPARED_OCCURRENCES])
        stems = frozenset([word.stem for word in words[spans[0][0] : spans[0][1]] if word.kind not in "LsS"])
        choice = Choice(phrase, score, spans, stems)
        if ranking.is_probability and any(stems <= other.stems or stems >= other.stems for other in chosen):
            choice.score *= NESTED_DISCOUNT
            heapq.heappush(discounted, (-choice.score, phrase, choice))
        else:
            yield choice
    yield from (choice for _, _, choice in sorted(discounted) if choice.score > ranking.least)


def _with_full_name(document: Document, spans: list[Span]) -> list[Span]:
    """Let a surname stand for the full name that the text introduced it with."""
    (start, end), words = spans[0], document.words
    if end - start > 1 or document.roles[start - 1 : end] != "PP" or document.roles[end] == "P":
        return spans
    first, last = words[start - 1], words[start]
    is_name = first.text.istitle() and last.text.istitle() and first.lower not in _PLACE_MODIFIERS
    if is_name and min(first.zipf, last.zipf) < _COMMONEST_NAME:
        return [(start - 1, end)]
    return spans


def _repeats(document: Document, one: Choice, other: Choice) -> bool:
    """The same words in another form or order, or one phrase that is never met apart from the other."""
    if one.stems == other.stems:
        return True
    if len(one.stems) < len(other.stems):
        return _always_touches(one.spans, other.spans)
    return _always_touches(other.spans, one.spans) or (
        not one.stems > other.stems and _always_touches(one.spans, other.spans)
    )


def _always_touches(spans: list[Span], others: list[Span]) -> bool:
    for start, end in spans:
        near = bisect_left(others, (start - LONGEST_PHRASE,))
        if not any(begin < end and start < finish for begin, finish in others[near : near + 2 * LONGEST_PHRASE]):
            return False
    return True


def _abbreviates(document: Document, one: Choice, other: Choice) -> bool:
    """Whether one is the other's acronym, as SVM is of "support vector machine"."""
    for long, short in ((one, other), (other, one)):
        start, end = short.spans[0]
        is_acronym = end - start == 1 and document.words[start].kind == "a"
        if is_acronym and document.words[start].key in acronyms_of(document.words[slice(*long.spans[0])]):
            return True
    return False


def acronyms_of(words: Sequence[Word]) -> tuple[str, ...]:
    """A phrase's initials, with and without those of its small words."""
    parts = [(part[0], word.kind in "LsS") for word in words for part in word.lower.split("-") if part]
    if len(parts) < 2:
        return ()
    return "".join(initial for initial, _ in parts), "".join(initial for initial, is_small in parts if not is_small)
