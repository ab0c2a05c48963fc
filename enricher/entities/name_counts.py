"""Decide each name's kind and fullest form over a sample of the collection."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from enricher.entities.facets import label_of_name
from enricher.entities.mentions import likeliest_facet, names_in
from enricher.entities.passages import Entity
from enricher.nlp.document import Document
from enricher.profile.profile import MIN_DOCUMENT_FREQUENCY, SharedName

# A short name stands for the full one that has this share of the documents with any name that it could shorten.
_UNAMBIGUOUS = 0.7


class NameCounts:
    """For one language. Each document has one vote."""

    def __init__(self) -> None:
        self._documents: Counter[str] = Counter()
        self._attested: Counter[str] = Counter()
        self._votes: dict[str, Counter[str | None]] = defaultdict(Counter)
        self._labels: dict[str, Counter[str]] = defaultdict(Counter)

    def add(self, document: Document, entities: Sequence[Entity]) -> None:
        for name in names_in(document, entities):
            self._documents[name.key] += 1
            self._attested[name.key] += name.has_title or name.short_mentions > 0
            self._votes[name.key].update(name.probabilities)
            self._labels[name.key][label_of_name(document, name, name.facet or "")] += 1

    def shared_names(self) -> dict[str, SharedName]:
        """By their keys. No name is kept that only one or two documents have."""
        facets = {key: self._facet(key) for key in self._documents}
        shared = {}
        for key, documents in self._documents.items():
            if documents >= MIN_DOCUMENT_FREQUENCY:
                shared[key] = SharedName(self._labels[key].most_common(1)[0][0], facets[key])

        full_names: dict[str, Counter[str]] = defaultdict(Counter)
        for key, facet in facets.items():
            words = key.split()
            if facet == "people":
                # "bin Laden" and "Laden"; and "George Bush" for "George W Bush".
                shorter = {" ".join(words[start:]) for start in range(1, len(words))}
                if len(words) > 2:
                    shorter.add(f"{words[0]} {words[-1]}")
                for short in shorter:
                    full_names[short][key] = self._documents[key]
        for short, rivals in full_names.items():
            full, documents = rivals.most_common(1)[0]
            is_a_person_too = facets.get(short, "people") == "people"
            # A short name that is far commoner than the full one is mostly somebody else.
            is_its_usual_form = documents >= max(_UNAMBIGUOUS * rivals.total(), self._documents[short] / 3)
            if full in shared and is_a_person_too and is_its_usual_form:
                shared[short] = shared[full]
        return shared

    def _facet(self, key: str) -> str | None:
        documents = self._documents[key]
        probabilities = {kind: votes / documents for kind, votes in self._votes[key].items()}
        return likeliest_facet(probabilities, key.count(" ") + 1, 2 * self._attested[key] >= documents)
