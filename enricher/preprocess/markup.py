"""Take markup, code and addresses out of text, keeping the boundaries that they marked.

Stored text mixes HTML, Markdown, wiki markup, shortcodes and LaTeX freely, and is often broken. So apart from HTML we
parse none of them, but know the shapes that they share: a fenced block, a directive line, a command, a bracketed tag.
Every pattern is possessive or bounded, which keeps the time linear, and nothing is dropped that has no end.
"""

import html
import re

from enricher.preprocess.brackets import strip_brackets
from enricher.preprocess.html_text import html_text
from enricher.preprocess.latex import strip_commands
from enricher.preprocess.marks import BREAK, CODE_SIGNS, GAP, is_prose
from enricher.preprocess.pii import strip_addresses

_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*+[A-Za-z]")
_FENCE = re.compile(
    r"^[ \t>]*+(?:(?P<ticks>`{3,}+)|(?P<tildes>~{3,}+)|(?P<dashes>-{4}(?!-)))(?P<info>[^\n`~]{0,60}+)$"
    r"|```[^`\n]++```|\{(?P<braces>code|noformat)(?::[^{}\n]*+)?\}|\[/?(?P<brackets>code)\]",
    re.M,
)
_INDENTED = re.compile(r"(?<=\n\n)(?:(?: {3}|\t)[^\n]*+\n?)++")
_CODE_LINE = re.compile(
    r"^[ \t]*+(?:at [\w.$<>]++ ?\(|File \"|Traceback \(|\$ [a-z.]|>>> "
    r"|import [^\n]{1,200} from ['\"]|\[[^\]\n]{1,60}\]: )[^\n]*+"
    r"|^(?=[^\n]{0,200}(?: = |\w\(|^[ \t]*+\}))[^\n]{0,200}(?:[{}]|\);)[ \t]*+$",
    re.M,
)
# `.. note:: text`, `.. _label:`, `:option: value`, `image::file[]`, `~~MACRO~~`, `{| table`.
_DIRECTIVE = re.compile(
    r"^[ \t]*+(?:\.\. (?:[\w:|-]{1,40}? ?[\w:-]{0,40}::|_[^\n]*+)|:[\w!-]++:(?=\s)|[a-z]++::(?=[^\s\[]*+\[)"
    r"|(?:~~|__)[A-Z]++(?:~~|__)|\{\||\|-)(?P<rest>[^\n]*+)",
    re.M,
)
_WORDS_OF_A_REMARK = 5
_LIST_ITEM = re.compile(r"\s*+(?:[-*+•]|\d++[.)])\s")
# With a role before it, as in :ref:`timeouts`, it is the name of a target or of code.
_INLINE_CODE = re.compile(r"(?P<role>(?<![\w:])(?::[a-z]++){1,2}:)?`{1,2}+(?P<code>[^`\n]++)`{1,2}+_{0,2}")
_EMPHASIS = re.compile(r"(?<![\w*~])[*_~]{1,3}+(?=[^\s*_~])|(?<=[^\s*_~])[*_~]{1,3}+(?![\w*~])|''++")
# A glyph that a PDF's font did not name, with the word that it spoils.
_LOST_GLYPH = re.compile(r"(?<!\w)\w*+(?:\(cid:\d++\)\w*+)++")
_EMOJI_NAME = re.compile(r"(?<![\w:]):[a-z][a-z_+-]{1,30}+:(?![\w:])")
_ESCAPED_TAG = re.compile(r"</[A-Za-z]|<(?:br|img)\b")


def strip_markup(text: str) -> str:
    """Return the prose of `text`, with a blank line wherever markup ended a block."""
    text = _COLOUR_CODE.sub("", text) if "\x1b" in text else text
    text = (
        _without_fenced_code(text) if _has_any(text, "```", "~~~", "{code", "{noformat", "[code", "]\n----") else text
    )
    text = _LOST_GLYPH.sub(GAP, text) if "(cid:" in text else text
    text = _without_html(text) if _has_any(text, "<", "&") else text
    text = strip_commands(text) if _has_any(text, "\\", "$") else text
    text = strip_brackets(text) if _has_any(text, "[", "{") else text
    if "\n" in text:
        text = _DIRECTIVE.sub(_remark_of, _without_front_matter(text))
        text = _INDENTED.sub(lambda block: BREAK if _is_code(block[0]) else block[0], text)
        text = _CODE_LINE.sub(BREAK, text)
    text = strip_addresses(text)
    if "`" in text:
        text = _INLINE_CODE.sub(_words_of_code, text)
    if ":" in text:
        text = _EMOJI_NAME.sub(GAP, text)
    return _EMPHASIS.sub("", text) if _has_any(text, "*", "_", "~", "''") else text


def _has_any(text: str, *marks: str) -> bool:
    return any(mark in text for mark in marks)


def _without_html(text: str) -> str:
    text = html_text(text) if "<" in text else html.unescape(text)
    # Feeds store HTML with its tags escaped, so a second round follows the entities.
    return html_text(text) if _ESCAPED_TAG.search(text) else html.unescape(text)


def _without_fenced_code(text: str) -> str:
    """A fence hides what lies before its partner. A row of marks under a heading is no fence."""
    pieces = []
    index = 0
    opened: re.Match[str] | None = None
    for fence in _FENCE.finditer(text):
        kind = next((name for name in ("ticks", "tildes", "dashes", "braces", "brackets") if fence[name]), None)
        if opened and kind and opened[kind] and not (fence["info"] or "").strip():
            pieces += [text[index : opened.start()], BREAK]
            index = fence.end()
            opened = None
        elif not opened and kind is None:
            pieces += [text[index : fence.start()], GAP]
            index = fence.end()
        elif not opened and _opens_code(text, fence):
            opened = fence
    if opened:
        # The text was cut short, or the writer forgot: the code ends where prose begins.
        after = text[opened.end() :].split(BREAK)
        prose = next((number for number, paragraph in enumerate(after) if not _is_snippet(paragraph)), len(after))
        return BREAK.join(["".join(pieces) + text[index : opened.start()], *after[prose:]])
    return "".join([*pieces, text[index:]])


def _is_snippet(paragraph: str) -> bool:
    return not paragraph.strip() or (CODE_SIGNS.search(paragraph) is not None and not is_prose(paragraph))


def _opens_code(text: str, fence: re.Match[str]) -> bool:
    above = text[max(fence.start() - 2, 0) : fence.start()]
    if fence["dashes"]:
        return above == "]\n"
    if fence["tildes"] and not fence["info"].strip():
        below = text[fence.end() : fence.end() + 400].split("\n")
        is_overline = len(below) > 2 and below[2] == fence["tildes"] and len(below[1]) <= len(below[2])
        return (not above.strip() or above == ":\n") and below[1:2] != [""] and not is_overline
    return True


def _without_front_matter(text: str) -> str:
    """YAML's or TOML's."""
    head, fence, body = text[4:].partition(f"\n{text[:4]}") if text.startswith(("---\n", "+++\n")) else ("", "", "")
    if not fence or not all(re.match(r"[\w-]+(?::| ?=)|[ \t\[-]|$", line) for line in head.split("\n")):
        return text
    titles = re.findall(r"^title(?::| ?=) *[\"']?(.*?)[\"']?$", head, re.M)
    return BREAK.join([*titles, body])


def _remark_of(directive: re.Match[str]) -> str:
    """A directive's argument is a file, an option or a version, unless it is as long as a sentence."""
    return directive["rest"] if directive["rest"].count(" ") >= _WORDS_OF_A_REMARK else ""


def _words_of_code(code: re.Match[str]) -> str:
    words = code["code"].partition(" <")[0]
    return GAP if CODE_SIGNS.search(words) or (code["role"] and " " not in words) else words


def _is_code(block: str) -> bool:
    return not _LIST_ITEM.match(block) and not is_prose(block) and (block.startswith(("    ", "\t")) or "=" in block)
