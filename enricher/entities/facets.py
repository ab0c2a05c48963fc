"""Turn the recogniser's finds into facets, with one bucket for a name however it is written."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from enricher.entities.features import Entity
from enricher.keyphrases.labels import shared_label
from enricher.nlp.acronyms import acronyms_of
from enricher.nlp.document import Document
from enricher.nlp.folding import fold
from enricher.nlp.person_names import is_title
from enricher.nlp.words import Kind
from enricher.rules.rules import Rules

NAME_FACETS = ("people", "organisations", "places")
# Comparing every name with every other would take too long in a directory.
_MOST_NAMES = 300
# A name is kept if, over its mentions, it is this likely to belong in one facet.
_MIN_PROBABILITY = 0.3


@dataclass
class _Name:
    keys: tuple[str, ...]
    spans: list[tuple[int, int]] = field(default_factory=list)
    # The probabilities of each kind, summed over its mentions and those of its short forms.
    votes: Counter[str | None] = field(default_factory=Counter)

    @property
    def facet(self) -> str | None:
        """A fair probability of a facet counts, though another kind be likelier."""
        best = max((kind for kind in self.votes if kind), key=self.votes.__getitem__, default=None)
        return best if self.votes[best] >= _MIN_PROBABILITY * len(self.spans) else None

    @property
    def weight(self) -> float:
        return self.votes[self.facet]


def name_facets(
    document: Document, found: Sequence[Entity], top: int, rules: Rules
) -> tuple[dict[str, list[str]], set[str]]:
    """The most mentioned names of each kind, and the ids of the rules that shaped them."""
    names: dict[tuple[str, ...], _Name] = {}
    for start, end, probabilities in found:
        keys = _keys(" ".join(word.text for word in document.words[start:end]))
        name = names.setdefault(keys, _Name(keys))
        name.spans.append((start, end))
        name.votes.update(probabilities)
    likely = [name for name in names.values() if name.weight >= _MIN_PROBABILITY * len(name.spans)]
    commonest = sorted(likely, key=lambda name: -name.weight)[:_MOST_NAMES]
    facets: dict[str, list[str]] = {facet: [] for facet in NAME_FACETS}
    applied = set()
    labels = set()
    for name in sorted(_without_short_forms(document, commonest), key=lambda name: -name.weight):
        facet = name.facet
        if facet is None or len(facets[facet]) == top:
            continue
        label: str | None = _label(document, name, facet)
        if rule := rules.changing(label or "", document.language.code):
            applied.add(rule.id)
            label = rule.label
        if label and label.lower() not in labels:
            labels.add(label.lower())
            facets[facet].append(label)
    return facets, applied


def _keys(name: str) -> tuple[str, ...]:
    """The same for "al-Qaeda" and "Al Qaeda", for "U.S." and "US", and with accents or without."""
    return tuple(fold(name).replace(".", "").replace("-", " ").split())


def _without_short_forms(document: Document, names: list[_Name]) -> Iterator[_Name]:
    """A surname, a first name or an acronym counts for the one full name that it can stand for."""
    for name in names:
        fuller = [other for other in names if len(other.keys) > len(name.keys) and _stands_for(document, name, other)]
        if not fuller:
            yield name
        elif len(fuller) == 1:
            fuller[0].votes[fuller[0].facet] += len(name.spans)


def _stands_for(document: Document, short: _Name, full: _Name) -> bool:
    facet = full.facet
    size = len(short.keys)
    if facet == "people":
        return short.keys in (full.keys[-size:], full.keys[:size], (full.keys[0], full.keys[-1]))
    if document.words[short.spans[0][0]].kind == Kind.ACRONYM and size == 1:
        return short.keys[0] in acronyms_of(document.words[slice(*full.spans[0])])
    # "Qantas" is Qantas Airways, but "Sydney" is not Sydney Airport.
    return facet == "organisations" and short.keys == full.keys[:size] and short.facet != "places"


def _label(document: Document, name: _Name, facet: str) -> str:
    spellings = Counter(document.text_of(*span) for span in name.spans)
    own = max(spellings, key=lambda text: (text != text.lower(), spellings[text]))
    if own.isupper() and (usual := document.language.short_names.get(own.replace(".", ""))):
        return usual
    own = own.title() if own.islower() else own
    return _as_the_collection_has_it(document, name, own, facet) if document.profile else own


def _as_the_collection_has_it(document: Document, name: _Name, own: str, facet: str) -> str:
    profile = document.profile
    key = "".join(document.keys[slice(*name.spans[0])])
    assert profile is not None
    usual = profile.phrases(document.language.code).get(key)
    spelling = usual.label if usual and _keys(usual.label) == name.keys and not usual.label.islower() else own
    if facet != "people" and not own.isupper():
        return spelling
    shared = shared_label(document, name.spans, own, profile)
    if facet == "people":
        words = shared.split()
        titles = [position for position, word in enumerate(words[:-1], 1) if is_title(word, document.lexicon.titles)]
        shared = " ".join(words[max(titles, default=0) :])
    return spelling if shared.islower() or _keys(shared) == name.keys else shared
