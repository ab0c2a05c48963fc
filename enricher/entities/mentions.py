"""Group a document's named entities: the mentions of one name, and its short forms, count together."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from enricher.entities.passages import Entity
from enricher.nlp.acronyms import acronyms_of
from enricher.nlp.document import Document
from enricher.nlp.folding import fold
from enricher.nlp.person_names import is_title
from enricher.nlp.words import Kind

# Comparing all the names that share a word would take too long in a directory.
_MOST_NAMES = 300
_MIN_PROBABILITY = 0.3
# The classifier takes whatever it does not know for a person, a lone word above all.
_MIN_IF_ATTESTED = 0.6
_MIN_FOR_A_FULL_NAME = 0.75
_MIN_FOR_ONE_WORD = 0.9


@dataclass
class Name:
    keys: tuple[str, ...]
    spans: list[tuple[int, int]] = field(default_factory=list)
    # The probabilities of each kind, summed over its own mentions.
    votes: Counter[str | None] = field(default_factory=Counter)
    has_title: bool = False
    short_mentions: int = 0

    @property
    def key(self) -> str:
        return " ".join(self.keys)

    @property
    def probabilities(self) -> dict[str | None, float]:
        return {kind: votes / len(self.spans) for kind, votes in self.votes.items()}

    @property
    def facet(self) -> str | None:
        # A title, or a surname that the text goes on to use, shows a person as well as a second word does.
        is_attested = self.has_title or self.short_mentions > 0
        return likeliest_facet(self.probabilities, len(self.keys), is_attested)

    @property
    def weight(self) -> float:
        return self.votes[self.facet] + self.short_mentions


def likeliest_facet(probabilities: dict[str | None, float], words: int, is_attested: bool = False) -> str | None:
    """A fair probability of a facet counts, though a kind that has no facet, such as a product, be likelier."""
    least = dict.fromkeys(probabilities, _MIN_PROBABILITY)
    if is_attested:
        least["people"] = _MIN_IF_ATTESTED
    else:
        least["people"] = _MIN_FOR_ONE_WORD if words == 1 else _MIN_FOR_A_FULL_NAME
    likely = [kind for kind, probability in probabilities.items() if kind and probability >= least[kind]]
    return max(likely, key=probabilities.__getitem__, default=None)


def names_in(document: Document, entities: Sequence[Entity]) -> list[Name]:
    """The most mentioned first. A surname, a first name or an acronym counts for the one name that it can stand for."""
    by_keys: dict[tuple[str, ...], Name] = {}
    for start, end, probabilities in entities:
        keys = keys_of(" ".join(word.text for word in document.words[start:end]))
        name = by_keys.setdefault(keys, Name(keys))
        name.spans.append((start, end))
        name.votes.update(probabilities)
        if probabilities.get("people", 0) > 0.5 and is_title(document.words[start - 1].text, document.lexicon.titles):
            name.has_title = True
    likely = [name for name in by_keys.values() if max(name.probabilities.values()) >= _MIN_PROBABILITY]
    names = sorted(likely, key=lambda name: -name.votes.total())[:_MOST_NAMES]
    kinds = {name.keys: likeliest_facet(name.probabilities, len(name.keys), is_attested=True) for name in names}

    # A short form starts with one of the full name's words, or is its acronym.
    by_part = defaultdict(list)
    for name in names:
        if len(name.keys) > 1:
            for part in {*name.keys, *acronyms_of(document.words[slice(*name.spans[0])])}:
                by_part[part].append(name)

    kept = []
    for name in names:
        longer = [other for other in by_part[name.key.partition(" ")[0]] if len(other.keys) > len(name.keys)]
        fuller = [other for other in longer if _stands_for(document, name, other, kinds)]
        if not fuller:
            kept.append(name)
        elif len(fuller) == 1:
            fuller[0].short_mentions += len(name.spans)
    return sorted(kept, key=lambda name: -name.weight)


def keys_of(name: str) -> tuple[str, ...]:
    """The same for "al-Qaeda" and "Al Qaeda", for "U.S." and "US", and with accents or without."""
    return tuple(fold(name).replace(".", "").replace("-", " ").split())


def _stands_for(document: Document, short: Name, full: Name, kinds: dict[tuple[str, ...], str | None]) -> bool:
    facet = kinds[full.keys]
    size = len(short.keys)
    if facet == "people":
        return short.keys in (full.keys[-size:], full.keys[:size], (full.keys[0], full.keys[-1]))
    if document.words[short.spans[0][0]].kind == Kind.ACRONYM and size == 1:
        return short.keys[0] in acronyms_of(document.words[slice(*full.spans[0])])
    # "Qantas" is Qantas Airways, but "Sydney" is not Sydney Airport.
    return facet == "organisations" and short.keys == full.keys[:size] and kinds[short.keys] != "places"
