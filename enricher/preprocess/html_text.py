"""The text of HTML, with a blank line wherever an element ended a block.

Stored text is often prose that merely names a tag, or a page that was cut short. A parser would let such an opener
swallow all that follows, so every `<` that is not sound markup is escaped before parsing.
"""

import html
import re
from collections import Counter

from selectolax.lexbor import LexborHTMLParser, LexborNode

from enricher.preprocess.marks import BREAK, GAP, is_prose

_INLINE = frozenset(
    """a abbr b bdi big cite code del dfn em font i ins kbd mark nobr q s samp small span strike strong sub sup time tt
    u var wbr -text -comment""".split()
)
_VOID = frozenset("area base br col embed hr img input link meta param source track wbr".split())
# Elements whose end tag may be left out, so that an opener alone is markup.
_SELF_ENDING = frozenset("p li dt dd tr td th option body html head tbody thead".split())
_STRUCTURE = frozenset("div section article main ul ol table blockquote center h1 h2 h3 h4 h5 h6".split())
_KNOWN = _INLINE | _VOID | _SELF_ENDING | _STRUCTURE
# The parser reads no tags inside these.
_RAW_TEXT = frozenset("script style textarea title xmp iframe noembed noframes noscript plaintext".split())
# "ref" is a wiki's footnote.
_HIDDEN = frozenset("script style nav footer select button svg math noscript template iframe ref".split())
# The parser's time grows with the square of the depth.
_DEEPEST = 200

_ATTRIBUTE = r"""\s*+[\w:@.%-]++(?:\s*+=\s*+(?:"[^"]*+"|'[^']*+'|[^\s<>]++))?"""
_TAG = rf"<(?P<end>/)?(?P<name>[A-Za-z][\w:-]*+)(?P<attributes>(?:{_ATTRIBUTE}){{0,60}}+)\s*+(?P<empty>/)?>"
_OPENER = re.compile(rf"{_TAG}|<!--|<[!?][A-Za-z\[][^<>]*+>|<")
_END_TAG = re.compile(r"</([A-Za-z][\w:-]*+)\s*+>")
_TAG_FOLLOWS = re.compile(r"\s{0,40}+<[A-Za-z]")
_CUT_OFF_TAG = re.compile(r"<[A-Za-z]++\s++[\w-]++=[^<>]*+\Z")
_PAGE_START = re.compile(r"\s*+<(?:!doctype|html|head|body|div|p|article|section|main|h\d|ul|ol|table)\b", re.I)
_CODE = re.compile(r"[{}=]|\w\(")
_SENTENCE_GOES_ON = re.compile(r"[`'\",.;:)] |[ \n][a-z]+[ ,.]")
# As far as a blank line, a tag, or what reads as the start of a sentence.
_UP_TO_PROSE = re.compile(r"(?:(?!\n[ \t]*+\n|<[A-Za-z/]|(?<=\s)[A-Z][a-z]*+(?: [a-z]++){2}).)*+", re.S)


def html_text(text: str, for_reader: bool = False) -> str:
    """Entities are decoded too. In a page, though not in Markdown, a line break is only a space.

    A reader also wants code and superscripts.
    """
    text = _CUT_OFF_TAG.sub(lambda tag: tag[0] if is_prose(tag[0]) else "", text)
    sound = _Sieve(text.replace("<![CDATA[", "").replace("]]>", "")).sound_markup()
    is_page = _PAGE_START.match(text) is not None
    root = LexborHTMLParser(f"<body>{sound}").body
    pieces: list[str] = []
    if root is not None:
        _gather(root, is_page, for_reader, pieces)
    return "".join(pieces)


def _gather(parent: LexborNode, joins_lines: bool, for_reader: bool, pieces: list[str]) -> None:
    for node in parent.iter(include_text=True):
        tag = node.tag
        if tag == "-text":
            text = node.text_content or ""
            pieces.append(text.replace("\n", " ") if joins_lines else text)
        elif tag == "sup" and not for_reader and not node.text().isalpha():
            pieces.append(GAP)
        elif tag in _INLINE:
            pieces.append(BREAK * _stands_apart(node))
            _gather(node, joins_lines, for_reader, pieces)
        else:
            pieces.append(BREAK)
            # Mail archives and ticket systems wrap plain prose in <pre>.
            if tag not in _HIDDEN and (
                for_reader or tag != "pre" or (node.css_first("code") is None and is_prose(node.text()))
            ):
                _gather(node, joins_lines and tag != "pre", for_reader, pieces)
                pieces.append(BREAK)


def _stands_apart(node: LexborNode) -> bool:
    """Links or labels that a style sheet sets apart. Editors split spans inside a word too, but not at a capital."""
    before = node.prev
    if node.tag == "a" and before is not None and before.tag == "-text" and (before.text_content or "").isspace():
        before = before.prev
    if before is None or before.tag != node.tag:
        return False
    return node.tag == "a" or (
        node.tag == "span" and re.match(r"[a-z\d:][A-Z\d$€£]", before.text()[-1:] + node.text()[:1]) is not None
    )


class _Sieve:
    """Passes on the tags that are markup, without their attributes, and escapes whatever only looks like one."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._last_end = {match[1].lower(): match.start() for match in _END_TAG.finditer(text)}
        self._last_comment_end = text.rfind("-->")
        self._open: Counter[str] = Counter()
        self._depth = 0

    def sound_markup(self) -> str:
        text = self._text
        pieces = []
        index = 0
        while match := _OPENER.search(text, index):
            markup, end = self._tag(match) if match["name"] else self._other(match)
            pieces += [text[index : match.start()], markup]
            index = end
        return "".join([*pieces, text[index:]])

    def _other(self, match: re.Match[str]) -> tuple[str, int]:
        if match[0] == "<!--" and match.end() <= self._last_comment_end:
            return "", self._text.index("-->", match.end()) + 3
        return ("" if match[0].endswith(">") else html.escape(match[0])), match.end()

    def _tag(self, match: re.Match[str]) -> tuple[str, int]:
        name = match["name"].lower()
        attributes = match["attributes"]
        is_closed = self._last_end.get(name, -1) > match.start()
        if match["end"]:
            self._depth -= self._open[name] > 0
            self._open[name] -= self._open[name] > 0
            return f"</{name}>", match.end()
        if name in _RAW_TEXT and not match["empty"]:
            return self._raw_text(match, name, is_closed)
        # Prose that names a tag goes on with words, and a page that was cut short with more tags.
        is_known = name in _KNOWN or (name in _HIDDEN | {"pre"} and _TAG_FOLLOWS.match(self._text, match.end()))
        if not (is_closed or match["empty"] or "=" in attributes or (is_known and not attributes)):
            return html.escape(match[0]), match.end()
        if name in _VOID or match["empty"] or self._depth >= _DEEPEST or not (is_closed or name in _SELF_ENDING):
            return ("" if name in _INLINE else "<br>"), match.end()
        self._open[name] += 1
        self._depth += 1
        return f"<{name}>", match.end()

    def _raw_text(self, match: re.Match[str], name: str, is_closed: bool) -> tuple[str, int]:
        """Code is dropped, up to its end tag or else as far as it goes. Prose after such a tag stays."""
        if name not in _HIDDEN:
            return "<br>" if is_closed else html.escape(match[0]), match.end()
        text = self._text
        start = match.end()
        opening = text[start : start + 80].partition("</")[0]
        if not _CODE.search(opening) and (
            not is_closed or (_SENTENCE_GOES_ON.match(opening) and not match["attributes"])
        ):
            return html.escape(match[0]), start
        code = re.compile(rf"</{name}\s*+>", re.I).search(text, start) if is_closed else _UP_TO_PROSE.match(text, start)
        return "<br>", code.end() if code else start
