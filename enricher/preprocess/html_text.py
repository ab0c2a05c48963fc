"""The main, visible text of HTML or Markdown, with a blank line wherever an element ended a block."""

from itertools import product

import cmarkgfm
from cmarkgfm.cmark import Options
from selectolax.lexbor import LexborHTMLParser, LexborNode

from enricher.preprocess.html_sieve import INLINE, sound_markup
from enricher.preprocess.marks import BREAK, GAP
from enricher.preprocess.prose import is_surely_prose

# "ref" is a wiki's footnote, and "ac:" is Confluence's prefix.
_UNSEEN = frozenset(
    """script style nav footer select button svg math noscript template iframe dialog ref ac:parameter ac:placeholder
    ac:task-id ac:task-uuid ac:task-status ac:adf-attribute""".split()
)
_CODE_BLOCKS = frozenset(["pre", "ac:plain-text-body"])
_HIDDEN = ",".join(
    [
        "[hidden]:not([hidden=until-found]), [aria-hidden=true], .sr-only, .visually-hidden, .screen-reader-text",
        "body > header:not(:has(h1))",
        *(f'[style*="{rule}" i]' for rule in ("display:none", "display: none", "visibility:hidden", "ty: hidden")),
        *(f"[role={role}]" for role in ("dialog", "alertdialog", "navigation", "banner", "contentinfo", "search")),
    ]
)
_BANNER_SIGNS = product(("id", "class", "aria-label"), ("cookie", "consent", "gdpr"))
_BANNERS = ",".join(f'[{attribute}*="{word}" i]' for attribute, word in _BANNER_SIGNS)
_LONGEST_BANNER = 2000
_CONTENT = "main, [role=main], article, h1"
# Less than this share of a page's text is a teaser, and not its main content.
_LEAST_MAIN_SHARE = 0.2
_PAGE_STARTS = tuple("<!doctype <html <head <body <div <p> <article <section <main <h1 <h2 <h3 <ul <ol <table".split())
_CODE_SIGNS = frozenset("=;{}$_\\(/<")


def html_text(text: str, for_reader: bool = False) -> str:
    """A reader also wants code and superscripts. Only in a page is a line break a mere space."""
    is_page = text.lstrip()[:10].lower().startswith((*_PAGE_STARTS, "<p "))
    return _Walk(for_reader).text_of(text, joins_lines=is_page)


def markdown_text(text: str, for_reader: bool = False) -> str:
    # A line of tildes is far more often the underline of a heading than a fence.
    lines = text.split("\n")
    for index in range(1, len(lines)):
        if lines[index].startswith("~~~") and not lines[index].strip("~ ") and lines[index - 1][-1:].isalpha():
            lines[index] = ""
    source = "\n".join(lines).encode(errors="replace").decode()
    markup = cmarkgfm.markdown_to_html_with_extensions(source, Options.CMARK_OPT_UNSAFE, ["table"])
    return _Walk(for_reader).text_of(markup, joins_lines=False)


class _Walk:
    def __init__(self, for_reader: bool) -> None:
        self._for_reader = for_reader
        self._pieces: list[str] = []

    def text_of(self, markup: str, joins_lines: bool) -> str:
        body = LexborHTMLParser(f"<body>{sound_markup(markup)}").body
        if body is not None:
            if "=" in markup or "hidden" in markup or "<header" in markup:
                _remove_hidden(body)
            for root in _main_content(body):
                self._gather(root, joins_lines)
                self._pieces.append(BREAK)
        return "".join(self._pieces).removesuffix(BREAK)

    def _gather(self, parent: LexborNode, joins_lines: bool) -> None:
        pieces = self._pieces
        for node in parent.iter(include_text=True):
            tag = node.tag
            if tag == "-text":
                text = node.text_content or ""
                if joins_lines:
                    text = text.replace("\n", " ")
                pieces.append(text)
            elif tag in INLINE:
                if _stands_apart(node):
                    pieces.append(BREAK)
                if self._for_reader or _holds_words(node):
                    self._gather(node, joins_lines)
                else:
                    pieces.append(GAP)
            else:
                pieces.append(BREAK)
                if tag in _CODE_BLOCKS and not self._for_reader:
                    # Mail archives wrap plain prose in <pre>, and an unclosed fence takes all that follows.
                    pieces.append(BREAK.join(filter(is_surely_prose, _text_with_breaks(node).split(BREAK))))
                elif tag not in _UNSEEN:
                    self._gather(node, joins_lines and tag != "pre")
                pieces.append(BREAK)


def _remove_hidden(body: LexborNode) -> None:
    """A page may hide all of its content until a script has run, and may name its cookie state on a wrapper."""
    unwanted = [node for node in body.css(_HIDDEN) if node.css_first("main, article") is None]
    for node in body.css(_BANNERS):
        has_control = node.css_first("button, a") is not None
        if has_control and node.css_first(_CONTENT) is None and len(node.text()) < _LONGEST_BANNER and _is_notice(node):
            unwanted.append(node)
    for node in unwanted:
        if node.tag != "body":
            node.attrs["class"] = "unwanted"
            node.insert_before(" " if node.tag in INLINE else GAP)
    # Inner ones first, since removing a node frees those inside it.
    for node in reversed(body.css(".unwanted")):
        node.decompose()


def _is_notice(node: LexborNode) -> bool:
    """And not a recipe for cookies, which has a list."""
    return node.css_first("ul, ol") is None or node.css_first("button") is not None


def _main_content(body: LexborNode) -> list[LexborNode]:
    for selector in ("main, [role=main]", "article"):
        found = body.css(selector)
        if not found:
            continue
        ids = {node.mem_id for node in found}
        outermost = [node for node in found if not _is_inside(node, ids)]
        if sum(len(node.text(strip=True)) for node in outermost) >= _LEAST_MAIN_SHARE * len(body.text(strip=True)):
            heading = body.css_first("h1")
            if heading is not None and not _is_inside(heading, ids):
                return [heading, *outermost]
            return outermost
    return [body]


def _is_inside(node: LexborNode, ids: set[int]) -> bool:
    parent = node.parent
    while parent is not None and parent.mem_id not in ids:
        parent = parent.parent
    return parent is not None


def _text_with_breaks(node: LexborNode) -> str:
    for line_break in node.css("br"):
        line_break.insert_before("\n")
    return node.text()


def _holds_words(node: LexborNode) -> bool:
    """Unlike a footnote's number, or inline code that is more than a name."""
    if node.tag == "sup":
        return node.text().isalpha()
    if node.tag != "code":
        return True
    text = node.text()
    return _CODE_SIGNS.isdisjoint(text) and " -" not in text


def _stands_apart(node: LexborNode) -> bool:
    """Links or labels that a style sheet sets apart. Editors split spans inside a word too, but not at a capital."""
    before = node.prev
    if node.tag == "a" and before is not None and before.tag == "-text" and (before.text_content or "").isspace():
        before = before.prev
    if before is None or before.tag != node.tag:
        return False
    if node.tag != "span":
        return node.tag == "a"
    last = before.text()[-1:]
    first = node.text()[:1]
    ends_a_label = last.islower() or last.isdigit() or last == ":"
    return ends_a_label and (first.isupper() or first.isdigit() or first in ("$", "€", "£"))
