"""Where names begin and end, so that no candidate cuts one in two, runs into one, or holds a person's title."""

import string
from dataclasses import dataclass, field

from enricher.nlp.document import Document
from enricher.nlp.grammar import role_pattern
from enricher.nlp.lang.shared import NAME_PARTICLES
from enricher.nlp.lang.syntax import syntax_of
from enricher.nlp.person_names import LONGEST_NAME, is_title, start_after_title

_SEVERAL_NAMES = role_pattern("name{2,}")


@dataclass
class Bounds:
    """Boundaries between words, each numbered as the word after it."""

    # No phrase runs across these.
    breaks: set[int] = field(default_factory=set)
    no_start: set[int] = field(default_factory=set)
    no_end: set[int] = field(default_factory=set)

    def join(self, start: int, end: int) -> None:
        """No part of these words stands for the whole."""
        self.no_start.update(range(start + 1, end))
        self.no_end.update(range(start + 1, end))


def find_bounds(document: Document) -> Bounds:
    bounds = Bounds()
    syntax = syntax_of(document.language)
    bounds.breaks.update(syntax.phrase_breaks(document))
    for start, end in syntax.indivisible_spans(document):
        bounds.join(start, end)
    for run in _SEVERAL_NAMES.finditer(document.roles):
        start, end = run.span()
        first = start_after_title(document, start, end)
        if first > start:
            bounds.breaks.add(first)
            # A title says little of a document whose subject is its holder.
            bounds.no_end.update(range(start + 1, first + 1))
        _keep_whole(document, first, end, bounds)
    return bounds


def _keep_whole(document: Document, start: int, end: int, bounds: Bounds) -> None:
    """ "Président Emmanuel" is nobody, though "Macron" is somebody. No part of a "Galaxy S24 Ultra" is the whole."""
    words = document.words
    texts = [document.written.get(word.text, word.text) for word in words[start:end]]
    particles = [index for index, text in enumerate(texts, start) if text.partition("-")[0] in NAME_PARTICLES]
    capitalised = [text for text in texts if text[0].isupper() and text[-1] != "."]
    if len(capitalised) + len(particles) < len(texts) or len(capitalised) > LONGEST_NAME:
        return
    # The ranker would pass over a longer one, which is then found by its surname.
    has_a_particle = bool(particles) and particles[0] > start and len(texts) < LONGEST_NAME
    if has_a_particle or any(map(_is_model_number, texts[1:])):
        bounds.join(start, end)
    elif len(texts) <= 3 or particles or is_title(words[start - 1].text, document.lexicon.titles):
        # A longer run of capitals is more often a heading.
        for index in range(start + 1, end):
            if words[index].text.istitle():
                bounds.no_end.add(index)


def _is_model_number(text: str) -> bool:
    """Such as "S24" or "WH-1000XM5"."""
    rest = text.lstrip(string.ascii_uppercase)
    return 1 <= len(text) - len(rest) <= 3 and rest.removeprefix("-")[:1].isdigit()
