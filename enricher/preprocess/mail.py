"""Mail boilerplate: the marks of a reply, greetings and signatures. `prose.py` finds the headers."""

import re
from itertools import takewhile

_SUBJECT_MARKS = re.compile(
    r"^(?:(?:subject|betreff|objet|asunto|re|fwd?|aw|wg|tr|rv|enc)(?:\[\d+\])? ?: ?)++", re.I | re.M
)
_GREETING = re.compile(
    r"^(?:hi|hello|hey|dear|good (?:morning|afternoon|evening)|bonjour|chère?|hallo|liebe[rs]?|sehr geehrter?"
    r"|hola|estimad[oa]s?|olá|prezad[oa]|beste|geachte|ciao|gentile)\b(?: [\w.'-]++){0,4}+[,!:]?$",
    re.I | re.M,
)
_SIGN_OFF_WORDS = frozenset(
    "regards wishes sincerely faithfully cheers best thanks thank cordialement salutations grüße grüßen gruß saludo "
    "saludos atentamente atenciosamente groet groeten saluti".split()
)
_LONGEST_SIGN_OFF = 50
_LONGEST_CLOSING = 160
_LEGAL_WORDS = ("confidenti", "intended", "privileged", "addressee", "vertraulich", "in error")
_SIGNATURE_LINES = 12
_WORDS_IN_A_SIGNATURE_LINE = 8


def strip_subject_marks(text: str) -> str:
    return _SUBJECT_MARKS.sub("", text) if ":" in text else text


def strip_closing(text: str) -> str:
    """A sign-off on one line with its name, at the very end: "It works. Kind regards, Jo Okafor"."""
    ending = text[-_LONGEST_CLOSING:].rstrip()
    start = max(ending[:-1].rfind(end) for end in (". ", "! ", "? ", "\n")) + 1
    sign_off, comma, name = ending[start:].strip().partition(", ")
    if start and comma and name.istitle() and _is_sign_off(sign_off + ","):
        return text[: max(len(text) - _LONGEST_CLOSING, 0) + start].rstrip()
    return text


def strip_mail_boilerplate(text: str) -> list[str]:
    """The text's lines. They must have no marks of quoting."""
    lines = _GREETING.sub("", text).split("\n")
    has_content = False
    for index, line in enumerate(lines):
        # Thanks that come before anything is said end nothing.
        if has_content and 0 < len(line) <= _LONGEST_SIGN_OFF:
            if _is_sign_off(line):
                _blank_signature(lines, index)
            elif not lines[index - 1] and _is_business_card(lines[index : index + 7], len(lines) - index):
                lines[index:] = [""] * (len(lines) - index)
        has_content = has_content or bool(line)
    return lines


def _is_sign_off(line: str) -> bool:
    """Not a heading such as "Best practices", nor the end of a wrapped sentence."""
    if not line[0].isupper():
        return line == "--"
    words = line.lower().rstrip(",.!").split()
    if len(words) > 6 or not all(map(str.isalpha, words)):
        return False
    found = [index for index, word in enumerate(words) if word in _SIGN_OFF_WORDS]
    if not found or line[-1] in ",!":
        return bool(found)
    return words[found[-1]] != "best" and len(words) - found[-1] <= 3


def _is_business_card(lines: list[str], lines_left: int) -> bool:
    """With no sign-off: a name on a line of its own, and a few short lines with a telephone number, at the end."""
    if lines_left > len(lines) or not (lines[0].istitle() and 1 <= lines[0].count(" ") <= 2):
        return False
    return any(_is_phone_number(line) for line in lines[2:5]) and all(map(_is_signature_line, lines))


def _is_phone_number(line: str) -> bool:
    digits = sum(map(str.isdigit, line))
    return digits >= 7 and digits > sum(map(str.isalpha, line))


def _is_signature_line(line: str) -> bool:
    words = line.split()
    is_sentence = len(words) > 3 and (line[-1] in ".?!:" or sum(map(str.islower, words)) > len(words) / 2)
    return not (len(words) > _WORDS_IN_A_SIGNATURE_LINE or is_sentence or line.startswith(("#", "- ", "* ")))


def _blank_signature(lines: list[str], sign_off: int) -> None:
    """A signature is short lines that are no sentences, and then perhaps a legal notice."""
    end = sign_off + 1
    while end < min(len(lines), sign_off + _SIGNATURE_LINES) and _is_signature_line(lines[end]):
        end += 1
    notice = list(takewhile(bool, lines[end : end + _SIGNATURE_LINES]))
    if sum(map(" ".join(notice).lower().count, _LEGAL_WORDS)) > 1:
        end += len(notice)
    lines[sign_off:end] = [""] * (end - sign_off)
