"""A language's rules over a tagged document. They are apart from `Language`, which loads with no model."""

from collections.abc import Iterable

from enricher.nlp.document import Document
from enricher.nlp.grammar import Correction


class Syntax:
    def role_corrections(self, document: Document, roles: str) -> Iterable[Correction]:
        """Where the grammar shows the tagger to be wrong."""
        return ()

    def phrase_breaks(self, document: Document) -> Iterable[int]:
        """The words before which every phrase must end."""
        return ()

    def indivisible_spans(self, document: Document) -> Iterable[tuple[int, int]]:
        """Names and terms of which no part is a candidate."""
        return ()
