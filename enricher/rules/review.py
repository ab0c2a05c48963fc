"""Labels that an editor may want to merge or hide. Only what is likely is offered."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations

from enricher import models
from enricher.nlp.acronyms import acronyms_of_label
from enricher.nlp.folding import fold
from enricher.nlp.languages import get_language
from enricher.rules.rule import SEPARATORS
from enricher.rules.variants import Variants


def likely_duplicates(labels: Sequence[str], language: str | None) -> list[list[str]]:
    """Groups of labels that are one phrase written in several ways. `labels`, and each group, come commonest first."""
    language = language or "en"
    ranks = {label: rank for rank, label in enumerate(dict.fromkeys(labels))}
    by_key: dict[str, list[str]] = defaultdict(list)
    for label in ranks:
        by_key[_plain_key(label, language)].append(label)
    groups = {group[0]: group for group in by_key.values()}
    for group in groups.values():
        if _are_name_and_word(group, language):
            del group[1:]
    variants = Variants(language)
    # Each joins one other, which joins none, so that no chain drifts away.
    joined = set()
    for one, other in [*_word_variants(list(groups), variants, language), *_initials(list(groups), variants)]:
        first, second = sorted([one, other], key=ranks.__getitem__)
        if first in groups and second in groups and second not in joined:
            groups[first] += groups.pop(second)
            joined.add(first)
    found = []
    for group in groups.values():
        if len({label.lower() for label in group}) > 1:
            found.append(sorted(group, key=ranks.__getitem__))
    return found


def likely_junk(labels: Sequence[str], language: str | None) -> list[str]:
    return [label for label in labels if says_nothing(label, language or "en")]


def says_nothing(label: str, language: str) -> bool:
    """Whether it could be said of any subject, as "detailed information" could. Two vague nouns may make a term."""
    singular = models.open_inflection(language).singular
    nouns = [singular(word) for word in label.lower().split() if word not in get_language(language).vague_modifiers]
    is_name = label.isupper() or (label.istitle() and " " in label)
    return len(label) < 2 or (not is_name and len(nouns) < 2 and get_language(language).vague_words.issuperset(nouns))


def _plain_key(label: str, language: str) -> str:
    """Equal for variants of spelling, and for "speech recognition" and "recognition of speech"."""
    words = SEPARATORS.split(label)
    grammar = get_language(language)
    if len(words) == 3 and words[1] in grammar.linkers and words[0].endswith(grammar.nominalisation_endings):
        words = [words[2], words[0]]
    return fold(models.open_inflection(language).phrase_key(" ".join(words))).replace(".", "")


def _word_variants(labels: list[str], variants: Variants, language: str) -> Iterator[tuple[str, str]]:
    """The pairs that differ in one word, by its spelling or by a clipping."""
    singular = models.open_inflection(language).singular
    by_other_words: dict[tuple[str, ...], list[tuple[str, str]]] = defaultdict(list)
    for label in labels:
        words = [singular(word) for word in SEPARATORS.split(label)]
        for place, word in enumerate(words):
            by_other_words[(*words[:place], "", *words[place + 1 :])].append((word, label))
    for alike in by_other_words.values():
        for (word, label), (other_word, other_label) in combinations(sorted(alike), 2):
            if variants.are_spellings(word, other_word) or variants.is_clipping(word, other_word):
                yield label, other_label


def _initials(labels: list[str], variants: Variants) -> Iterator[tuple[str, str]]:
    """Each acronym with the one label that fits it best."""
    spelling: dict[str, list[str]] = defaultdict(list)
    for label in labels:
        for acronym in set(acronyms_of_label(label)):
            spelling[acronym].append(label)
    for short in labels:
        fits = {long: variants.fit_of_initials(short, long) for long in spelling[short.replace(".", "").lower()]}
        best = max(fits.values(), default=0)
        fitting = [long for long, fit in fits.items() if fit == best]
        if best and len(fitting) == 1:
            yield short, fitting[0]


def _are_name_and_word(group: list[str], language: str) -> bool:
    """As the "Giants" and a "giant" are, but not "Colour" and "color"."""
    singulars = set(map(models.open_inflection(language).singular, group))
    return len(singulars) == 1 and " " not in group[0] and len({label.istitle() for label in group}) > 1
