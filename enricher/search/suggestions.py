"""Complete what a reader types: values of any facet, the best match first."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import IntEnum

from enricher.search.browser import Browser, Search
from enricher.search.dimensions import Listing, Value
from enricher.search.exact_values import exact_values
from enricher.search.variants import Variants, letters_of, words_of
from enricher.search.words import parse

# Stands among the facets for a search of the text.
TEXT = "text"
# Of each facet. The best match need not be among the very commonest.
_CANDIDATES, _OFFERED = 50, 10


class Fit(IntEnum):
    WHOLE_LABEL = 0
    WHOLE_SYNONYM = 1
    # Each typed word is a word of the label.
    WHOLE_WORDS = 2
    START = 3
    SYNONYM = 4


@dataclass(frozen=True)
class Completion:
    # With `not_` before it if the reader has typed an exclusion.
    facet: str
    value: Value


def suggest(browser: Browser, search: Search, facets: Sequence[str]) -> list[Completion]:
    """Among the documents of the search, less its words. Of equally good matches, the commonest comes first."""
    typed = search.words.strip()
    if not typed:
        return []
    names = [name for name in dict.fromkeys(facets) if name != TEXT]
    completions = []
    if names and (wanted := _label_in(typed)):
        prefix, start = wanted
        found = _best_values(browser, replace(search, words=""), names, start)
        completions = [Completion(prefix + name, value) for name, value in found]
    if TEXT in facets:
        completions.append(Completion(TEXT, Value(typed, typed, browser.count(search, {}).total)))
    return completions


def _label_in(typed: str) -> tuple[str, str] | None:
    """The parameter's prefix and the start of a label, unless operators make it more than one label."""
    groups = parse(typed)
    terms = [term for group in groups for term in group]
    if len(terms) > len(groups) or any(term.is_excluded for term in terms[1:]):
        return None
    return "not_" if terms[0].is_excluded else "", " ".join(term.text for term in terms)


def _best_values(browser: Browser, search: Search, names: list[str], typed: str) -> list[tuple[str, Value]]:
    listings = dict.fromkeys(names, Listing(_CANDIDATES, find=typed, is_exact=False))
    ranked = []
    for place, group in enumerate(browser.count(search, listings).groups):
        chosen = {one.label.lower() for one in group.chosen}
        fitted = [(_fit(one, typed, browser.variants), one) for one in group.values if one.label.lower() not in chosen]
        best = sorted(fitted, key=lambda pair: pair[0])[:_OFFERED]
        (exact,) = exact_values(browser.searcher, group.query, [(group.dimension, [one for _, one in best])])
        for (fit, _), value in zip(best, exact, strict=True):
            if fit not in (Fit.WHOLE_SYNONYM, Fit.SYNONYM):
                value = replace(value, synonym=None)
            rank = fit, -value.count, place
            ranked.append((rank, group.dimension.name, value))
    return [(name, value) for _, name, value in sorted(ranked, key=lambda entry: entry[0])]


def _fit(value: Value, typed: str, variants: Variants) -> Fit:
    words = words_of(typed)
    if not words:
        return Fit.START
    wholes = {letters_of(" ".join([*words[:-1], form])) for form in variants.forms(words[-1])}
    if letters_of(value.label) in wholes:
        return Fit.WHOLE_LABEL
    if value.synonym and letters_of(value.synonym) in wholes:
        return Fit.WHOLE_SYNONYM
    if set(map(letters_of, words)) <= set(map(letters_of, words_of(value.label))):
        return Fit.WHOLE_WORDS
    return Fit.SYNONYM if value.synonym and letters_of(typed) not in letters_of(value.label) else Fit.START
