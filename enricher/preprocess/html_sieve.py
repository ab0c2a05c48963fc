"""Make stored HTML safe to parse.

Stored text is often prose that merely names a tag, or a page that was cut short. A parser would let such an opener
swallow all that follows, so every `<` that is not sound markup is escaped.
"""

import html
import re
from collections import Counter

INLINE = frozenset(
    """a abbr b bdi big cite code del dfn em font i ins kbd mark nobr q s samp small span strike strong sub sup time tt
    u var wbr ac:link ac:link-body ac:plain-text-link-body ac:inline-comment-marker -text -comment""".split()
)
_VOID = frozenset("area base br col embed hr img input link meta param source track wbr".split())
# Elements whose end tag may be left out, so that an opener alone is markup.
_SELF_ENDING = frozenset("p li dt dd tr td th option body html head tbody thead".split())
_STRUCTURE = frozenset("div section article main ul ol table blockquote center h1 h2 h3 h4 h5 h6".split())
_KNOWN = INLINE | _VOID | _SELF_ENDING | _STRUCTURE
# The parser reads no tags inside these.
_CODE = frozenset("script style iframe noscript".split())
_RAW_TEXT = _CODE | frozenset("textarea title xmp noembed noframes plaintext".split())
# The parser's time grows with the square of the depth.
_DEEPEST = 200

_ATTRIBUTE = r"""\s*+[\w:@.%-]++(?:\s*+=\s*+(?:"[^"]*+"|'[^']*+'|[^\s<>]++))?"""
_TAG = rf"<(?P<end>/)?(?P<name>[A-Za-z][\w:-]*+)(?P<attributes>(?:{_ATTRIBUTE}){{0,60}}+)\s*+(?P<empty>/)?>"
_OPENER = re.compile(rf"{_TAG}|<!--|<!\[CDATA\[|<[!?][A-Za-z\[][^<>]*+>|<")
_END_TAG = re.compile(r"</([A-Za-z][\w:-]*+)\s*+>")
_SECTION_ENDS = {"<!--": "-->", "<![CDATA[": "]]>"}


def sound_markup(text: str) -> str:
    return _Sieve(_without_cut_off_tag(text)).run()


def _without_cut_off_tag(text: str) -> str:
    before, _, last = text.rpartition("<")
    words = last.split(maxsplit=2)
    is_tag = len(words) > 1 and words[0].isalpha() and "=" in words[1] and ">" not in last
    return before if is_tag and not last.rstrip().endswith((".", "!", "?")) else text


class _Sieve:
    def __init__(self, text: str) -> None:
        self._text = text
        self._last_end_tag = {match[1].lower(): match.start() for match in _END_TAG.finditer(text)}
        self._last_section_end = {start: text.rfind(end) for start, end in _SECTION_ENDS.items()}
        self._open: Counter[str] = Counter()
        self._depth = 0

    def run(self) -> str:
        text = self._text
        pieces = []
        done = 0
        while match := _OPENER.search(text, done):
            pieces.append(text[done : match.start()])
            markup, done = self._tag(match) if match["name"] else self._other(match)
            pieces.append(markup)
        pieces.append(text[done:])
        return "".join(pieces)

    def _other(self, match: re.Match[str]) -> tuple[str, int]:
        """The markup to pass on, and where to read on."""
        opener = match[0]
        if match.end() <= self._last_section_end.get(opener, -1):
            end = self._text.index(_SECTION_ENDS[opener], match.end())
            content = "" if opener == "<!--" else html.escape(self._text[match.end() : end])
            return content, end + 3
        if opener.endswith((">", "[")):
            return "", match.end()
        return html.escape(opener), match.end()

    def _tag(self, match: re.Match[str]) -> tuple[str, int]:
        name = match["name"].lower()
        if match["end"]:
            if self._open[name]:
                self._open[name] -= 1
                self._depth -= 1
            return f"</{name}>", match.end()
        is_closed = self._last_end_tag.get(name, -1) > match.start()
        if name in _RAW_TEXT and not match["empty"]:
            return self._raw_text(match, name, is_closed)
        if not (is_closed or match["empty"] or "=" in match["attributes"] or self._is_bare_markup(match, name)):
            return html.escape(match[0]), match.end()
        if name in _VOID or match["empty"] or self._depth >= _DEEPEST or not (is_closed or name in _SELF_ENDING):
            markup = "" if name in INLINE else "<br>"
            return markup, match.end()
        self._open[name] += 1
        self._depth += 1
        return match[0], match.end()

    def _is_bare_markup(self, match: re.Match[str], name: str) -> bool:
        """Prose that names a tag goes on with words, and a page that was cut short with more tags."""
        goes_on_with_a_tag = self._text[match.end() : match.end() + 40].lstrip().startswith("<")
        return not match["attributes"] and (name in _KNOWN or goes_on_with_a_tag)

    def _raw_text(self, match: re.Match[str], name: str, is_closed: bool) -> tuple[str, int]:
        """Code is dropped up to its end tag. With none, what follows is judged as any code block is."""
        start = match.end()
        opening = self._text[start : start + 80].partition("</")[0]
        has_code_signs = any(sign in opening for sign in "{}=(")
        is_named_in_prose = opening[:1] in " `'\",.;:)" and opening.lstrip()[:1].isascii() and not match["attributes"]
        if name in _CODE and is_closed and (has_code_signs or not is_named_in_prose):
            ends = (end for end in _END_TAG.finditer(self._text, start) if end[1].lower() == name)
            return "<br>", next(ends).end()
        if name in _CODE and has_code_signs:
            return "<pre>", start
        if is_closed and name not in _CODE:
            return "<br>", start
        return html.escape(match[0]), start
