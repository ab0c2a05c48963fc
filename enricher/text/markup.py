"""Take HTML, Markdown, code and addresses out of text, keeping the boundaries that they marked.

Stored text mixes these freely and is often broken, so this works on patterns and builds no tree. Every pattern is
possessive or bounded, which keeps the time linear on hostile input.
"""

import html
import re

BREAK = "\n\n"
# Punctuation in place of what was removed, so that no phrase joins the words on either side.
GAP = " | "

_INLINE_TAGS = frozenset(
    "a abbr b bdi big cite code del dfn em font i ins kbd mark q s small span strike strong tt u var wbr".split()
)
_HIDDEN = re.compile(
    r"<!--.*?(?:-->|\Z)|<(script|style)(?=[\s>]).*?(?:</\1\s*+>|\Z)|<[!?](?!\[CDATA)[A-Za-z\[][^<>]*+>", re.I | re.S
)
_FURNITURE = re.compile(
    r"<(nav|footer|select|button|svg|math|noscript|template|iframe|pre)(?=[\s>])((?:(?!</?\1[\s>]).)*+)</\1\s*+>",
    re.I | re.S,
)
_TAG = re.compile(
    r"""</?([A-Za-z][\w:-]*+)(?:\s*+[\w:@.-]++(?:\s*+=\s*+(?:"[^"]*+"|'[^']*+'|[^\s<>]++))?){0,60}+\s*+/?>"""
)
# Links or labels that a style sheet sets apart. Editors also split spans inside a word, but not before a capital.
_SIDE_BY_SIDE = re.compile(r"</a>(?=\s*+<a\b)|(?<=[a-z\d:])</span>(?=<span[^<>]*+>[A-Z\d$€£])")
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*+[A-Za-z]")
_CUT_OFF_TAG = re.compile(r"<[A-Za-z]++\s++[\w-]++=[^<>]*+\Z")
_PAGE_START = re.compile(r"\s*+<(?:!doctype|html|head|body|div|p|article|section|main|h\d|ul|ol|table)\b", re.I)
_FENCED_CODE = re.compile(
    r"^[ \t>]*+(```|~~~)[^\n`~]*+(?:[`~]*+\n).*?(?:\1|\Z)|```[^`]*+```"
    r"|\{(code|noformat)(?::[^{}\n]*+)?\}.*?(?:\{\2\}|\Z)|\[code\].*?(?:\[/code\]|\Z)",
    re.M | re.S,
)
_INDENTED = re.compile(r"(?<=\n\n)(?:(?: {4}|\t)[^\n]*+\n?)++")
_CODE_LINE = re.compile(
    r"^[ \t]*+(?:at [\w.$<>]++ ?\(|File \"|Traceback \(|\$ [a-z.]|>>> |\[[^\]\n]{1,60}\]: )[^\n]*+"
    r"|^(?=[^\n]{0,200}(?: = |\w\(|^[ \t]*+\}))[^\n]{0,200}(?:[{}]|\);)[ \t]*+$",
    re.M,
)
_CODE_SIGNS = re.compile(r"[=;{}$_\\]|\w\(|\s--?[a-z]|\w/\w|\w\.[a-z]{2}")
_LIST_ITEM = re.compile(r"\s*+(?:[-*+•]|\d++[.)])\s")
_IMAGE = re.compile(r"!\[[^\[\]]*+\]\([^()]*+\)|\{\{[^{}]*+\}\}|\{%[^{}]*+\}|\[\^?\d++\]")
_LINK = re.compile(r"\[([^\[\]]*+)\](?:\((?:[^()\s]|\([^()\s]*+\))*+(?: \"[^\"\n]*+\")?\)|\[[^\[\]]*+\])")
_FORUM_TAG = re.compile(r"\[/?(?:b|i|u|url|img|quote|color|size|list)(?:=[^\[\]]*+)?\]", re.I)
_INLINE_CODE = re.compile(r"`([^`\n]++)`")
_EMPHASIS = re.compile(r"(?<![\w*~])[*_~]{1,3}+(?=[^\s*_~])|(?<=[^\s*_~])[*_~]{1,3}+(?![\w*~])")
_ADDRESS = re.compile(
    r"(?<![a-z])(?:[a-z]{2,12}+://|www\.|mailto:|data:[a-z]++/)[^\s<>\"\u3000-\u9fff]*[^\s<>\"\u3000-\u9fff.,;:!?)]"
    r"|(?<![\w.+%-])[\w.+%-]{1,64}+@[\w-]++(?:\.[\w-]++)*+|(?<![\w@])@\w++",
    re.I | re.A,
)
_EMOJI_NAME = re.compile(r"(?<![\w:]):[a-z][a-z_+-]{1,30}+:(?![\w:])")


def strip_markup(text: str) -> str:
    """Return the prose of `text`, with a blank line wherever markup ended a block."""
    text = _COLOUR_CODE.sub("", text) if "\x1b" in text else text
    text = _FENCED_CODE.sub(BREAK, text) if _has_any(text, "```", "~~~", "{code", "{noformat", "[code") else text
    # Feeds store HTML with its tags escaped, so a second round follows the entities.
    for _ in range(2):
        text = _strip_html(text) if "<" in text else text
        if "&" not in text:
            break
        text = html.unescape(text)
    if "\n" in text:
        text = _INDENTED.sub(lambda block: BREAK if _is_code(block[0]) else block[0], text)
        text = _CODE_LINE.sub(BREAK, text)
    if _has_any(text, "[", "{"):
        text = _FORUM_TAG.sub("", _LINK.sub(r"\1", _IMAGE.sub(GAP, text)))
    if _has_any(text, "://", "www.", "WWW.", "@", "data:"):
        text = _ADDRESS.sub(GAP, text)
    if "`" in text:
        text = _INLINE_CODE.sub(lambda code: GAP if _CODE_SIGNS.search(code[1]) else code[1], text)
    if ":" in text:
        text = _EMOJI_NAME.sub(GAP, text)
    return _EMPHASIS.sub("", text) if _has_any(text, "*", "_", "~") else text


def _has_any(text: str, *marks: str) -> bool:
    return any(mark in text for mark in marks)


def _strip_html(text: str) -> str:
    is_page = _PAGE_START.match(text)
    text = _HIDDEN.sub("", text).replace("<![CDATA[", "").replace("]]>", "")
    # Mail archives and ticket systems wrap plain prose in <pre>.
    text = _FURNITURE.sub(lambda part: part[0] if part[1].lower() == "pre" and _is_prose(part[2]) else "<p>", text)
    if is_page and "<pre" not in text:
        text = re.sub(r"\s++", " ", text)
    text = _SIDE_BY_SIDE.sub("<p>", text)
    return _CUT_OFF_TAG.sub("", _TAG.sub(lambda tag: "" if tag[1].lower() in _INLINE_TAGS else BREAK, text))


def _is_code(block: str) -> bool:
    return not _LIST_ITEM.match(block) and not _is_prose(block)


def _is_prose(block: str) -> bool:
    words = len(block.split())
    has_sentence = re.search(r"\w[.!?](?:\s|$)", block) is not None
    return has_sentence and "<code" not in block and len(_CODE_SIGNS.findall(block)) * 8 < words
