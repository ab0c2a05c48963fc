"""Take markup and code out of text, keeping the boundaries that they marked.

HTML and Markdown go through their parsers. Stored text mixes them freely with wiki markup, shortcodes and LaTeX, and is
often broken, so of those we know only the shapes. Every pattern is possessive or bounded, which keeps the time linear,
and nothing is dropped that has no end.
"""

import html
import re

from enricher.preprocess.brackets import strip_brackets
from enricher.preprocess.html_text import html_text, markdown_text
from enricher.preprocess.latex import strip_commands
from enricher.preprocess.marks import BREAK, GAP

_MARKDOWN_SIGNS = ("`", "](", "**", "\n~~~", "]: ", "|--", "| --")
_HTML_DOCUMENT_STARTS = ("<!doctype", "<html", "<body", "<ac:")
_ESCAPED_TAG_SIGNS = ("</", "<br", "<img ")
# A terminal's colour code, and the marks of emphasis that wikis and chats have.
_FORMATTING = re.compile(
    r"\x1b\[[\d;]*+[A-Za-z]|(?<![\w*~])[*_~]{1,3}+(?=[^\s*_~])|(?<=[^\s*_~])[*_~]{1,3}+(?![\w*~])|''++"
)
# An emoji's name, or a role and its target, as in :ref:`timeouts`.
_COLON_NAME = re.compile(r"(?<![\w:])(?::[a-z][a-z_+-]{1,30}+){1,2}:(?:`[^`\n]{1,200}+`|(?![\w:]))")


def strip_markup(text: str) -> str:
    """Return the text, with a blank line wherever markup ended a block."""
    text = _without_front_matter(text)
    if ":" in text:
        text = _COLON_NAME.sub(GAP, text)
    text = parse_markup(text)
    if "\\" in text or "$" in text:
        text = strip_commands(text)
    if "[" in text or "{" in text:
        text = strip_brackets(text)
    return text


def strip_formatting(text: str) -> str:
    if any(map(text.__contains__, ("*", "_", "~", "''", "\x1b"))):
        return _FORMATTING.sub("", text)
    return text


def parse_markup(text: str, for_reader: bool = False) -> str:
    """The text of HTML or Markdown, with its entities decoded."""
    is_html = text.lstrip()[:10].lower().startswith(_HTML_DOCUMENT_STARTS) or text.count("</p>") > 1
    if not is_html and any(sign in text for sign in _MARKDOWN_SIGNS):
        text = markdown_text(text, for_reader)
    elif "<" in text:
        text = html_text(text, for_reader)
    elif "&" in text:
        text = html.unescape(text)
    else:
        return text
    # Feeds store HTML with its tags escaped, so a second round follows the entities.
    if any(sign in text for sign in _ESCAPED_TAG_SIGNS):
        return html_text(text, for_reader)
    return html.unescape(text)


def _without_front_matter(text: str) -> str:
    """YAML's or TOML's, of which only the title is text."""
    if not text.startswith(("---\n", "+++\n")):
        return text
    head, fence, body = text[4:].partition(f"\n{text[:4]}")
    titles = []
    for line in head.split("\n"):
        key, separator, value = line.replace(" =", ":", 1).partition(":")
        if key == "title":
            titles.append(value.strip(" \"'"))
        elif line[:1].isalnum() and (not separator or " " in key):
            return text
    return BREAK.join([*titles, body]) if fence else text
