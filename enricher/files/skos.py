"""Read the concepts of a SKOS file, in Turtle, N-Triples, RDF/XML or JSON-LD."""

import codecs
import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterator
from itertools import chain, islice, product
from typing import Any
from xml.sax import SAXParseException
from xml.sax.expatreader import ExpatParser
from xml.sax.saxutils import XMLGenerator

import pyoxigraph
from pydantic_core import from_json
from pyoxigraph import Literal, NamedNode, RdfFormat

from enricher.language_codes import language_code
from enricher.topics.vocabulary import LARGEST_FILE, LONGEST_LABEL, Entry, Lines, MistakesError

RDF_SUFFIXES = (".ttl", ".n3", ".nt", ".rdf", ".xml", ".owl", ".skos", ".jsonld")
_RDF_START = re.compile(
    r"\s*+(?:#[^\n]*+\s++)*+(?:@prefix|@base|PREFIX |<\?xml|<rdf:|<https?://[^>]*+>\s++<|[\[{]\s*+[{\"])"
)
_LONGEST_IRI = 2000
_MOST_ANCESTORS = 50
_NOT_JSON_LD = "it is JSON, but not SKOS in JSON-LD. Save the topics as CSV, or as a label a line."
_REMOTE_CONTEXT = re.compile(r'"@(?:context|import)"\s*+:\s*+\[?\s*+"([^"]{1,200})')
_FED_AT_ONCE = 1_000_000
_SKOS = "http://www.w3.org/2004/02/skos/core#"
_XL = "http://www.w3.org/2008/05/skos-xl#"
_LABELS = set(map("".join, product((_SKOS, _XL), ("prefLabel", "altLabel", "hiddenLabel"))))
_TYPE = "http://www.w3.org/1999/02/22-rdf-syntax-ns#type"
_SUBCLASS_OF = "http://www.w3.org/2000/01/rdf-schema#subClassOf"
_NO_CONCEPTS = {_SKOS + name for name in ("ConceptScheme", "Collection", "OrderedCollection")}
# By the end of a property's name, since OWL, Dublin Core and IPTC each have their own.
_RETIRING = ("#deprecated", "/isReplacedBy", "/retired")


def looks_like_rdf(text: str) -> bool:
    return _RDF_START.match(text) is not None


def read_skos(text: str) -> Iterator[Entry]:
    """The concepts in use. Published thesauri name concepts that they leave out, and some have cycles."""
    graph = _Graph(text)
    for subject, predicate, value, _ in _statements(text):
        graph.add(subject.value, predicate.value, value)
    concepts = graph.concepts()
    if not concepts:
        raise MistakesError([(1, _why_no_concepts(graph))])
    for iri, entry in concepts.items():
        entry.id = iri
        entry.broader = graph.nearest_broader(iri, concepts)
    _break_cycles(concepts)
    return iter(concepts.values())


class _Graph:
    """The statements that we use."""

    def __init__(self, text: str) -> None:
        self._lines = Lines(text)
        self.types: dict[str, set[str]] = defaultdict(set)
        self._labels: list[tuple[str, bool, Any]] = []
        self._literal_forms: dict[str, Any] = {}
        self._broader: dict[str, list[str]] = defaultdict(list)
        self._concept_classes = {_SKOS + "Concept"}
        self._retired: set[str] = set()

    def add(self, subject: str, predicate: str, value: Any) -> None:
        if predicate in _LABELS:
            self._labels.append((subject, predicate.endswith("prefLabel"), value))
        elif predicate == _XL + "literalForm":
            self._literal_forms[subject] = value
        elif predicate == _SKOS + "broader":
            self._broader[subject].append(value.value)
        elif predicate == _SKOS + "narrower":
            self._broader[value.value].append(subject)
        elif predicate == _TYPE:
            self.types[subject].add(value.value)
        elif predicate == _SUBCLASS_OF and value.value in self._concept_classes:
            self._concept_classes.add(subject)
        elif predicate.endswith(_RETIRING) and value.value not in ("false", "0"):
            self._retired.add(subject)

    def concepts(self) -> dict[str, Entry]:
        linked = set(self._broader).union(*self._broader.values())
        has_typed_concepts = any(types & self._concept_classes for types in self.types.values())
        entries: dict[str, Entry] = {}
        for iri, is_preferred, value in self._labels:
            types = self.types.get(iri, set())
            # Only concepts have broader and narrower ones, whether or not the file says what they are.
            is_concept = types & self._concept_classes or iri in linked or not (types or has_typed_concepts)
            if is_concept and iri not in self._retired and types.isdisjoint(_NO_CONCEPTS):
                label = value if isinstance(value, Literal) else self._literal_forms.get(value.value)
                _add_label(entries.setdefault(iri, Entry(self._lines, {})), label, is_preferred)
        return {iri: entry for iri, entry in entries.items() if entry.labels}

    def nearest_broader(self, iri: str, concepts: Container[str]) -> list[str]:
        """A concept that is left out hands its narrower ones to its own broader ones."""
        ancestors = list(dict.fromkeys(self._broader.get(iri, ())))
        for ancestor in islice(ancestors, _MOST_ANCESTORS):
            if ancestor not in concepts:
                ancestors += [above for above in self._broader.get(ancestor, ())[:10] if above not in ancestors]
        return [ancestor for ancestor in ancestors if ancestor in concepts]


def _break_cycles(concepts: dict[str, Entry]) -> None:
    """By a depth-first search, which drops each link that leads back into its own path."""
    done: set[str] = set()
    for start in concepts:
        if start in done:
            continue
        path = {start: list(concepts[start].broader)}
        while path:
            iri = next(reversed(path))
            if not path[iri]:
                done.add(path.popitem()[0])
                continue
            parent = path[iri].pop()
            if parent in path:
                concepts[iri].broader.remove(parent)
            elif parent not in done:
                path[parent] = list(concepts[parent].broader)


def _why_no_concepts(graph: _Graph) -> str:
    counts = Counter(chain.from_iterable(graph.types.values()))
    cause = "it has no skos:Concept that is in use and has a skos:prefLabel."
    if not counts:
        return cause
    name, count = counts.most_common(1)[0]
    return f"{cause} It has {count:,} of <{name}>."


def _add_label(entry: Entry, label: object, is_preferred: bool) -> None:
    if isinstance(label, Literal) and label.value.strip() and (is_preferred or len(label.value) <= LONGEST_LABEL):
        code = language_code(label.language or "")
        if not is_preferred or entry.labels.setdefault(code, label.value) != label.value:
            entry.synonyms.setdefault(code, []).append(label.value)


def _statements(text: str) -> Iterator[pyoxigraph.Quad]:
    source: _CountingReader
    if re.match(r"\s*<(?:[?!]|[\w:]+\s)", text):
        if "22-rdf-syntax-ns#" not in text:
            raise MistakesError([(1, "it is XML, but not SKOS in RDF/XML. Export it as SKOS or CSV.")])
        syntax, source = RdfFormat.RDF_XML, _ExpandingReader(text)
    elif re.match(r"\s*[\[{]\s*[{\"]", text):
        _require_json(text)
        syntax, source = RdfFormat.JSON_LD, _CountingReader(text)
    else:
        syntax, source = RdfFormat.TURTLE, _CountingReader(text)
    try:
        for statement in pyoxigraph.parse(source, syntax, base_iri="urn:vocabulary:", lenient=True):  # type: ignore[arg-type]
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
    if '"@' not in text and "skos" not in text:
        raise MistakesError([(1, _NOT_JSON_LD)])
    if remote := _REMOTE_CONTEXT.search(text):
        cause = (
            f"its @context is at {remote[1]}, and we fetch nothing. Paste that context in, or use the file in Turtle."
        )
        raise MistakesError([(text.count("\n", 0, remote.start()) + 1, cause)])
    try:
        from_json(text)
    except ValueError as error:
        cause, _, position = str(error).partition(" at line ")
        raise MistakesError([(int(position.partition(" ")[0] or 1), f"it is not valid JSON-LD ({cause}).")]) from None


class _CountingReader:
    """Hands out a line at a time, and so knows where the parser of XML, which does not say, gave up."""

    def __init__(self, text: str) -> None:
        self._data, self._index = text.encode(), 0

    @property
    def line(self) -> int:
        return self._data.count(b"\n", 0, max(self._index - 1, 0)) + 1

    def read(self, size: int) -> bytes:
        start = self._index
        self._index = self._data.find(b"\n", start, start + size) + 1 or start + size
        return self._data[start : self._index]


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
        self._index = len(self._data) - len(self._data.lstrip())

    def write(self, expanded: bytes) -> None:
        self._room -= len(expanded)
        if self._room < 0:
            raise MistakesError([(self.line, f"its entities make it longer than {LARGEST_FILE:,} bytes, the limit.")])
        self._expanded += expanded

    def read(self, size: int) -> bytes:
        while not self._expanded and self._index < len(self._data):
            line = self._decoder.decode(super().read(_FED_AT_ONCE))
            self._parser.feed(line, isFinal=self._index >= len(self._data))
        piece = bytes(self._expanded[:size])
        del self._expanded[:size]
        return piece
