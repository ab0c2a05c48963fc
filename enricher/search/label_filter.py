"""Which of a facet's labels a reader's letters find, as the `include` of a `terms` aggregation or as a `regexp` query.

It is the one regular expression that we make of anybody's words: the engines have no other way to filter buckets. They
compile it to a deterministic automaton, so its form is chosen to keep that small.
"""

import re
from collections.abc import Iterable
from os.path import commonprefix

from enricher.nlp.folding import fold
from enricher.search.variants import APOSTROPHES, GAPS, WRITTEN_AS, Variants, words_of

# The engines' default `index.max_regex_length`.
LONGEST_PATTERN = 1000
_GAP = f"[{GAPS}]"
_NOTHING = "#"
_PAIRS = "|".join(letters for letters in WRITTEN_AS if len(letters) == 2)
# Where the first letter comes again, a gap may or may not begin a second match, which doubles the automaton.
_MOST_REPEATS = 4


def literally(text: str) -> str:
    return re.sub(r"([^\w ])", r"\\\1", text)


def starting_as(typed: str, variants: Variants, rest: str = ".*", any_word: bool = True) -> str:
    """Labels in which a word starts as typed, or as much of that as the engine takes; in any case, with any accents.

    Unless `any_word` will do, it must be the first. The engine then seeks such labels, and need not test every one.
    """
    words = words_of(typed)
    while words:
        before = _before(words[0]) if any_word else ""
        pattern = before + _pattern(words, variants) + rest
        if len(pattern) <= LONGEST_PATTERN:
            return pattern
        words = words[:-1] if len(words[-1]) == 1 else [*words[:-1], words[-1][:-1]]
    return _NOTHING


def or_ending_in(pattern: str, labels: Iterable[str]) -> str:
    """Also the paths of as many of these topics as the engine takes."""
    for label in labels:
        if len(longer := f"{pattern}|(.* \\> )?{literally(label)}") <= LONGEST_PATTERN:
            pattern = longer
    return pattern


def _pattern(words: list[str], variants: Variants) -> str:
    letters = fold("".join(words))
    forgives_gaps = letters.count(letters[:1]) <= _MOST_REPEATS
    inside, between = (f"{_GAP}?", f"{_GAP}*") if forgives_gaps else ("", f"{_GAP}+")
    # "george bush" finds "George W. Bush". With more words, this too would multiply the automaton.
    skipped = "( [^ ]+ )?" if len(words) == 2 and forgives_gaps else ""
    joint = f"([{APOSTROPHES}]s)?{skipped}{between}"
    forms = [variants.forms(word) for word in words]
    # Anything may follow the last word, so "pump" stands for "pumps" too.
    forms[-1] = {form for form in forms[-1] if not form.startswith(tuple(forms[-1] - {form}))}
    return joint.join(_one_of(sorted(own), inside) for own in forms)


def _before(word: str) -> str:
    """Chinese has no spaces, so there a word may start anywhere."""
    return ".*" if "\u3400" <= word[0] <= "\u9fff" else f"(.*{_GAP})?"


def _one_of(forms: list[str], between: str) -> str:
    """The forms' common start is written once, which keeps the pattern short."""
    spelt = [_units(form) for form in forms]
    shared = len(commonprefix(spelt))  # noqa: RUF071

    def written(units: list[str]) -> str:
        return between.join(_unit_pattern(unit, between) for unit in units)

    endings = sorted({written(units[shared:]) for units in spelt} - {""})
    is_optional = any(len(units) == shared for units in spelt)
    ending = f"({between if shared else ''}({'|'.join(endings)})){'?' * is_optional}" if endings else ""
    return written(spelt[0][:shared]) + ending


def _units(word: str) -> list[str]:
    """Its letters without accents, but together where one letter may stand for two, as "ß" does."""
    return [unit for written in re.findall(f"{_PAIRS}|.", word) if (unit := fold(written))]


def _unit_pattern(unit: str, between: str) -> str:
    if unit == "'":
        return f"[{APOSTROPHES}]?"
    ways = "".join(sorted(WRITTEN_AS.get(unit, ())))
    if len(unit) == 2:
        return f"({between.join(_unit_pattern(letter, between) for letter in unit)}|[{ways}])"
    return f"[{ways}]" if len(ways) > 1 else literally(unit)
