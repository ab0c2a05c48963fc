"""French syntax."""

from collections.abc import Iterator

from enricher.nlp.document import Document
from enricher.nlp.grammar import Correction, Role
from enricher.nlp.lang.base_syntax import Syntax
from enricher.nlp.words import IS_VERB_LIKE


class FrenchSyntax(Syntax):
    def role_corrections(self, document: Document, roles: str) -> Iterator[Correction]:
        """The tagger takes a verb after its subject for an adjective."""
        for index in document.traits[:, IS_VERB_LIKE].nonzero()[0].tolist():
            if roles[index] == Role.ADJECTIVE:
                yield index, Role.VERB
