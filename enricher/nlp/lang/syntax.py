"""The languages that have rules of syntax."""

from enricher.nlp.lang.base import Language
from enricher.nlp.lang.base_syntax import Syntax
from enricher.nlp.lang.en_syntax import EnglishSyntax
from enricher.nlp.lang.fr_syntax import FrenchSyntax

_SYNTAX = {"en": EnglishSyntax(), "fr": FrenchSyntax()}
_NO_RULES = Syntax()


def syntax_of(language: Language) -> Syntax:
    return _SYNTAX.get(language.code, _NO_RULES)
