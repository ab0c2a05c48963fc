"""Read the concepts of a SKOS file, in Turtle, N-Triples, RDF/XML or JSON-LD."""

import re
from collections import defaultdict
from collections.abc import Iterator

import pyoxigraph
from pyoxigraph import Literal, RdfFormat

from enricher.language_codes import language_code
from enricher.topics.vocabulary import Entry, Lines, MistakesError

RDF_SUFFIXES = (".ttl", ".n3", ".nt", ".rdf", ".xml", ".owl", ".skos", ".jsonld")
_RDF_START = re.compile(r"\s*+(?:#[^\n]*+\s++)*+(?:@prefix|@base|PREFIX |<\?xml|<rdf:|<https?://|[\[{]\s*+[{\"])")
# Entities that are made of entities can grow without bound.
_NESTED_ENTITY = re.compile(r"<!ENTITY[^>]{0,2000}&")
_SKOS, _XL = "http://www.w3.org/2004/02/skos/core#", "http://www.w3.org/2008/05/skos-xl#"
_LABELS = {prefix + name for prefix in (_SKOS, _XL) for name in ("prefLabel", "altLabel", "hiddenLabel")}
_TYPE = "http://www.w3.org/1999/02/22-rdf-syntax-ns#type"
_NO_CONCEPTS = {_SKOS + name for name in ("ConceptScheme", "Collection", "OrderedCollection")}


def looks_like_rdf(text: str) -> bool:
    return _RDF_START.match(text) is not None


def read_skos(text: str) -> Iterator[Entry]:
    lines = Lines(text)
    entries: dict[str, Entry] = defaultdict(lambda: Entry(lines, {}))
    labels, narrower, literal_forms, others = [], [], {}, set()
    for subject, predicate, value, _ in _statements(text):
        name = predicate.value
        if name in _LABELS:
            labels.append((subject.value, name.endswith("prefLabel"), value))
        elif name == _XL + "literalForm":
            literal_forms[subject] = value
        elif name == _SKOS + "broader":
            entries[subject.value].broader.append(value.value)
        elif name == _SKOS + "narrower":
            narrower.append((subject.value, value.value))
        elif name == _TYPE and value.value in _NO_CONCEPTS:
            others.add(subject.value)
    for iri, is_preferred, value in labels:
        _add_label(entries[iri], literal_forms.get(value, value), is_preferred)
    # An extract of a thesaurus may name narrower concepts that it leaves out.
    for parent, child in narrower:
        if child in entries:
            entries[child].broader.append(parent)
    for iri, entry in entries.items():
        entry.id = iri
    return (entry for iri, entry in entries.items() if iri not in others)


def _add_label(entry: Entry, label: object, is_preferred: bool) -> None:
    if isinstance(label, Literal):
        code = language_code(label.language or "")
        if not is_preferred or entry.labels.setdefault(code, label.value) != label.value:
            entry.synonyms.setdefault(code, []).append(label.value)


def _statements(text: str) -> Iterator[pyoxigraph.Quad]:
    is_xml = re.match(r"\s*<(?:[?!]|[\w:]+\s)", text) is not None
    syntax = (
        RdfFormat.RDF_XML if is_xml else RdfFormat.JSON_LD if re.match(r"\s*[\[{]\s*[{\"]", text) else RdfFormat.TURTLE
    )
    if is_xml and (nested := _NESTED_ENTITY.search(text)):
        raise MistakesError([(text.count("\n", 0, nested.start()) + 1, "an entity is made of other entities.")])
    source = _CountingReader(text)
    try:
        yield from pyoxigraph.parse(source, syntax, base_iri="urn:vocabulary:")  # type: ignore[arg-type]
    except (SyntaxError, OSError) as error:
        cause = re.sub(r"^Parser error.*?: ", "", str(getattr(error, "msg", error)))
        line = getattr(error, "lineno", None) or source.line
        raise MistakesError([(line, f"it is not valid {syntax.name} ({cause[:200]}).")]) from None


class _CountingReader:
    """Hands out a line at a time, and so knows where the parser of XML, which does not say, gave up."""

    def __init__(self, text: str) -> None:
        self._data, self._place = text.encode(), 0

    @property
    def line(self) -> int:
        return self._data.count(b"\n", 0, max(self._place - 1, 0)) + 1

    def read(self, size: int) -> bytes:
        start = self._place
        self._place = self._data.find(b"\n", start, start + size) + 1 or start + size
        return self._data[start : self._place]
