"""A stored field as paragraphs for a person to read. Unlike the extractor, a reader wants links, addresses and code."""

import re
from collections.abc import Iterator

from markdown_it import MarkdownIt
from markdown_it.token import Token

from enricher.preprocess.html_text import html_text

# Prose may mention a tag, as in "List<String>", but seldom closes one.
_HTML = re.compile(r"</[a-z][a-z\d]*+\s*+>|<(?:br|hr|p|li)\s*+/?>|<[a-z]++\s++[\w-]++=", re.I)
_PARAGRAPH_END = re.compile(r"\n[ \t\r]*+\n")
_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])


def paragraphs_of(text: str) -> list[str]:
    blocks = _from_html(text) if _HTML.search(text) else _from_markdown(text)
    # Feeds store HTML with its tags escaped.
    if "&lt;/" in text and not _HTML.search(text):
        blocks = _from_html(" ".join(blocks))
    return [line for block in blocks if (line := " ".join(block.split()))]


def _from_html(text: str) -> list[str]:
    return _PARAGRAPH_END.split(html_text(text, for_reader=True))


def _from_markdown(text: str) -> list[str]:
    """Plain text is Markdown too."""
    return ["".join(_texts_of(token)) for token in _MARKDOWN.parse(text)]


def _texts_of(token: Token) -> Iterator[str]:
    if token.children is None:
        yield " " if token.type.endswith("break") else token.content
    for child in token.children or ():
        yield from _texts_of(child)
