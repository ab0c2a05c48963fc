"""Backslash commands and formulas, as in LaTeX."""

import re

from enricher.preprocess.marks import GAP

_BOUNDED = r"(?:(?!\\begin\{|\\end\{).){0,3000}+(?=\\end|\\begin)"
_FORMULA = re.compile(
    rf"\\begin\{{(equation|align|eqnarray|gather|multline|math|displaymath|verbatim|lstlisting|tikzpicture)\*?\}}{_BOUNDED}"
    r"|\$\$[^$]{1,2000}+\$\$|\\\[(?:(?!\\[\[\]]).){1,2000}+\\\]|\\\((?:(?!\\[()]).){1,500}+\\\)"
    # Not "$5 and $10": a formula touches both its signs, and no digit follows it.
    r"|(?<![\w\\])\$(?![\s$])[^$\n]{1,300}+(?<![\s\\])\$(?!\w)",
    re.S,
)
_ACCENTS = dict(zip("'`^\"~cvuH", "\u0301\u0300\u0302\u0308\u0303\u0327\u030c\u0306\u030b", strict=True))
_ACCENT = re.compile(
    r"""(?<=[A-Za-z{])\\(['`^"~]|[cvuH](?=\{))(?:\{([A-Za-z])\}|([aeiouAEIOUn])(?=[a-z}])|((?<=['`])[aeiou])\b)"""
)
# A bare one is no part of a Windows path.
_COMMAND = re.compile(
    r"~?\\(?P<name>[A-Za-z]++)\*?(?:\[[^\[\]\n]*+\])?(?P<arguments>(?:\{[^{}]*+\})++)(?:\[[\w!=,.]{1,40}+\])?"
    r"|(?<![\w:\\])\\[A-Za-z]{2,}+(?![\\{.\w])"
)
_SETS_TEXT = ("text", "emph", "underline", "mbox")
_SETS_A_BLOCK = ("section", "paragraph", "chapter", "title", "caption")
_NESTING = 3


def strip_commands(text: str) -> str:
    text = _FORMULA.sub(GAP, text)
    if "\\" not in text:
        return text
    if "\\begin{" in text or "section{" in text:
        text = "\n".join(map(_without_comment, text.split("\n")))
    text = _ACCENT.sub(lambda accent: (accent[2] or accent[3] or accent[4]) + _ACCENTS[accent[1]], text)
    for _ in range(_NESTING):
        text, found = _COMMAND.subn(_text_of, text)
        if not found:
            break
    return text


def _without_comment(line: str) -> str:
    before, _, _ = f" {line}".partition(" %")
    # Not the sign of "20 % more".
    return line if before[-1:].isdigit() else before[1:]


def _text_of(command: re.Match[str]) -> str:
    """An argument is text if the command only sets it, or it has several words. Otherwise it is a key or a name."""
    if not command["name"]:
        return GAP
    last = command["arguments"][:-1].rpartition("{")[2]
    if command["name"].startswith(_SETS_TEXT):
        return " " + last if command[0].startswith("~") else last
    is_text = command["name"].endswith(_SETS_A_BLOCK) or (" " in last and "," not in last.partition(" ")[0])
    return GAP + last + GAP if is_text else GAP
