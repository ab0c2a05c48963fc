"""Read the concepts of a SKOS file, in Turtle, N-Triples, RDF/XML or JSON-LD."""

import codecs
import re
from collections import defaultdict
from collections.abc import Iterator
from xml.sax import SAXParseException
from xml.sax.expatreader import ExpatParser
from xml.sax.saxutils import XMLGenerator

import pyoxigraph
from pydantic_core import from_json
from pyoxigraph import Literal, NamedNode, RdfFormat

from enricher.language_codes import language_code
from enricher.topics.vocabulary import LARGEST_FILE, Entry, Lines, MistakesError

RDF_SUFFIXES = (".ttl", ".n3", ".nt", ".rdf", ".xml", ".owl", ".skos", ".jsonld")
_RDF_START = re.compile(r"\s*+(?:#[^\n]*+\s++)*+(?:@prefix|@base|PREFIX |<\?xml|<rdf:|<https?://|[\[{]\s*+[{\"])")
_LONGEST_IRI = 2000
_FED_AT_ONCE = 1_000_000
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
    source: _CountingReader
    if re.match(r"\s*<(?:[?!]|[\w:]+\s)", text):
        syntax, source = RdfFormat.RDF_XML, _ExpandingReader(text)
    elif re.match(r"\s*[\[{]\s*[{\"]", text):
        _require_json(text)
        syntax, source = RdfFormat.JSON_LD, _CountingReader(text)
    else:
        syntax, source = RdfFormat.TURTLE, _CountingReader(text)
    try:
        for statement in pyoxigraph.parse(source, syntax, base_iri="urn:vocabulary:"):  # type: ignore[arg-type]
            # A long prefix would be copied into every name that uses it.
            if any(type(term) is NamedNode and len(term.value) > _LONGEST_IRI for term in statement):
                raise MistakesError([(source.line, f"an IRI is longer than {_LONGEST_IRI:,} characters, the limit.")])
            yield statement
    except SAXParseException as error:
        raise MistakesError([(source.line, f"it is not valid {syntax.name} ({error.getMessage()}).")]) from None
    except (SyntaxError, OSError) as error:
        cause = re.sub(r"^Parser error.*?: ", "", str(getattr(error, "msg", error)))
        line = getattr(error, "lineno", None) or source.line
        raise MistakesError([(line, f"it is not valid {syntax.name} ({cause[:200]}).")]) from None


def _require_json(text: str) -> None:
    """This parser limits the depth. The RDF parser's memory grows with the square of that."""
    try:
        from_json(text)
    except ValueError as error:
        cause, _, place = str(error).partition(" at line ")
        raise MistakesError([(int(place.partition(" ")[0] or 1), f"it is not valid JSON-LD ({cause}).")]) from None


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


class _ExpandingReader(_CountingReader):
    """Hands out XML with its entities expanded and no DTD. Expat limits their growth, and the RDF parser does not."""

    def __init__(self, text: str) -> None:
        super().__init__(text)
        self._expanded = bytearray()
        self._room = LARGEST_FILE
        # Given text, the parser ignores the encoding that the file declares.
        self._decoder = codecs.getincrementaldecoder("utf-8")()
        self._parser = ExpatParser()
        self._parser.setContentHandler(XMLGenerator(self, "utf-8"))
        # White space may not come before the XML declaration, but editors leave it there.
        self._place = len(self._data) - len(self._data.lstrip())

    def write(self, expanded: bytes) -> None:
        self._room -= len(expanded)
        if self._room < 0:
            raise MistakesError([(self.line, f"its entities make it longer than {LARGEST_FILE:,} bytes, the limit.")])
        self._expanded += expanded

    def read(self, size: int) -> bytes:
        while not self._expanded and self._place < len(self._data):
            line = self._decoder.decode(super().read(_FED_AT_ONCE))
            self._parser.feed(line, isFinal=self._place >= len(self._data))
        piece = bytes(self._expanded[:size])
        del self._expanded[:size]
        return piece
