"""Labels that an editor may want to merge or hide. Only what is nearly sure is offered."""

from collections import defaultdict
from collections.abc import Sequence

from enricher import models
from enricher.nlp.acronyms import acronyms_of_label
from enricher.nlp.languages import get_language
from enricher.rules.rule import SEPARATORS


def likely_duplicates(labels: Sequence[str], language: str | None) -> list[list[str]]:
    """Groups of labels that are one phrase written in several ways. `labels`, and each group, come commonest first."""
    groups: dict[str, list[str]] = defaultdict(list)
    for label in dict.fromkeys(labels):
        groups[_plain_key(label, language or "en")].append(label)
    for acronym, long_forms in _long_forms(list(groups.values())).items():
        if len(long_forms) == 1 and (short := groups.get(acronym)) and short[0].isupper():
            long_forms[0].extend(groups.pop(acronym))
    rank = {label: place for place, label in reversed(list(enumerate(labels)))}
    found = (sorted(group, key=rank.__getitem__) for group in groups.values())
    return [group for group in found if len({label.lower() for label in group}) > 1 and not _are_name_and_word(group)]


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
    words, key = SEPARATORS.split(label), models.open_inflection(language).phrase_key
    grammar = get_language(language)
    if len(words) == 3 and words[1] in grammar.linkers and words[0].endswith(grammar.nominalisation_endings):
        words = [words[2], words[0]]
    return key(" ".join(words)).replace(".", "")


def _long_forms(groups: list[list[str]]) -> dict[str, list[list[str]]]:
    """The groups that spell each acronym of three letters or more."""
    spelling = defaultdict(list)
    for group in groups:
        acronyms = acronyms_of_label(group[0])
        if acronyms and len(acronyms[-1]) > 2:
            spelling[acronyms[-1]].append(group)
    return spelling


def _are_name_and_word(group: list[str]) -> bool:
    """As the "Giants" and a "giant" are."""
    return all(" " not in label for label in group) and len({label.istitle() for label in group}) > 1
