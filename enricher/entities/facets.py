"""Turn the recogniser's finds into facets, with one bucket for a name however it is written."""

from collections import Counter
from collections.abc import Sequence, Set

from enricher.entities.mentions import Name, keys_of, names_in
from enricher.entities.passages import Entity
from enricher.keyphrases.labels import shared_label
from enricher.nlp.document import Document
from enricher.nlp.person_names import is_title
from enricher.profile.profile import SharedName
from enricher.rules.rules import Rules

NAME_FACETS = ("people", "organisations", "places")


def name_facets(
    document: Document, found: Sequence[Entity], top: int, rules: Rules
) -> tuple[dict[str, list[str]], set[str]]:
    """The most mentioned names of each kind, and the ids of the rules that shaped them."""
    known = document.profile.names(document.language.code) if document.profile else {}
    facets: dict[str, list[str]] = {facet: [] for facet in NAME_FACETS}
    applied = set()
    labels = set()
    for name in names_in(document, found):
        facet = name.facet
        label: str | None = None
        shared = known.get(name.key)
        if shared and _is_the_same(name, shared):
            label, facet = shared
        if facet is None or len(facets[facet]) == top:
            continue
        label = label or label_of_name(document, name, facet)
        if rule := rules.changing(label or "", document.language.code):
            applied.add(rule.id)
            label = rule.label
        if label and label.lower() not in labels:
            labels.add(label.lower())
            facets[facet].append(label)
    return facets, applied


def _is_the_same(name: Name, shared: SharedName) -> bool:
    """ "Mr Darwin" is a person whatever the collection's Darwin is, and a town is not short for a person."""
    if keys_of(shared.label) != name.keys and shared.facet == "people":
        return name.probabilities.get("people", 0) > 0.5
    return shared.facet == "people" or not name.has_title


def label_of_name(document: Document, name: Name, facet: str) -> str:
    spellings = Counter(document.text_of(*span) for span in name.spans)
    own = max(spellings, key=lambda text: (text != text.lower(), spellings[text]))
    if own.isupper() and (usual := document.language.short_names.get(own.replace(".", ""))):
        return usual
    if own.islower():
        own = own.title()
    if document.profile:
        return _as_the_collection_has_it(document, name, own, facet)
    return own


def _as_the_collection_has_it(document: Document, name: Name, own: str, facet: str) -> str:
    profile = document.profile
    key = "".join(document.keys[slice(*name.spans[0])])
    assert profile is not None
    usual = profile.phrases(document.language.code).get(key)
    spelling = own
    if usual and keys_of(usual.label) == name.keys and not usual.label.islower():
        spelling = usual.label
    if facet != "people" and not own.isupper():
        return spelling
    shared = shared_label(document, name.spans, own, profile)
    if facet == "people":
        shared = _without_titles(shared, document.lexicon.titles)
    if shared.islower() or keys_of(shared) == name.keys:
        return spelling
    return shared


def _without_titles(name: str, titles: Set[str]) -> str:
    words = name.split()
    start = 0
    for position, word in enumerate(words[:-1], 1):
        if is_title(word, titles):
            start = position
    return " ".join(words[start:])
