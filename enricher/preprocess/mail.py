"""Mail boilerplate: headers, greetings and signatures."""

import re

from enricher.preprocess.marks import is_prose

_SUBJECT_MARKS = re.compile(r"\A\s*+(?:(?:re|fwd?|aw|wg|tr|rv|enc)(?:\[\d+\])? ?: ?)++", re.I)
_QUOTE = r"^[> \t]*+"
_HEADER_NAMES = (
    "from|sent|to|cc|bcc|date|subject|reply-to|von|gesendet|an|betreff|de|envoyé|à|objet|para|asunto|enviado"
)
# Prose explains these too, in sentences.
_TECHNICAL_HEADER = r"(?:mime-version|message-id|in-reply-to|return-path|(?:content|x)-[a-z-]++)(?=:[^\n]*+(?<!\.))"
_HEADERS = re.compile(rf"(?:{_QUOTE}(?:{_HEADER_NAMES}|{_TECHNICAL_HEADER}) ?:[^\n]*+\n){{2,}}+", re.I | re.M)
_SUBJECT = re.compile(r"(?:subject|betreff|objet|asunto) ?:(.*)", re.I)
# "-----Original Message-----", and "On 12 May, Jo wrote:" in any language: a line with a date that ends in a colon.
_REPLY_LINE = re.compile(
    rf"{_QUOTE}(?:-{{2,}}+ ?[^\W\d][\w ']{{5,40}}+-{{2,}}+|(?:On|Le|Am|El|Em|Op|Il) (?=[^\n]{{0,60}}\d)[^\n]{{10,200}}"
    # Gmail wraps it.
    r"(?:\n[> \t|<]*+(?:wrote|a écrit ?|schrieb|escribió|escreveu))?:|##-[^\n]{10,100}-##"
    r"|(?:Sent|Envoyé|Enviado|Von|Get) (?:from|de|desde|meinem|Outlook) [\w ]{3,30}+)[ \t]*+$",
    re.M,
)
_GREETING = re.compile(
    rf"{_QUOTE}(?:hi|hello|hey|dear|good (?:morning|afternoon|evening)|bonjour|chère?|hallo|liebe[rs]?"
    r"|sehr geehrter?"
    r"|hola|estimad[oa]s?|olá|prezad[oa]|beste|geachte|ciao|gentile)\b(?: [\w.'-]++){0,4}+[,!:]?[ \t]*+$",
    re.I | re.M,
)
_SIGN_OFF = re.compile(
    rf"{_QUOTE}(?:--|(?:\w++ ){{0,3}}(?:regards|wishes|sincerely|faithfully|cheers|best|thanks|thank you|cordialement"
    r"|salutations|grüßen?|gruß|saludos?|atentamente|atenciosamente|groet(?:en)?|saluti)"
    r"(?:(?: \w++){0,2}+[,.!]?|(?: \w++){3,4}+,))[ \t]*+\n",
    re.I | re.M,
)
# On one line with its name, at the very end: "Kind regards, Jo Okafor".
_CLOSING = re.compile(
    r"(?:(?<=[.!?] )|(?<=\n))(?=[A-Z])(?i:(?:kind|best|warm|many|yours|bien) )?"
    r"(?i:regards|wishes|sincerely|cheers|best|thanks(?: in advance| again)?|thank you|cordialement)"
    r", [A-ZÀ-Þ][\w'-]++(?:,? [A-ZÀ-Þ][\w'-]++){0,7}\.?(?: Sent from [\w ]{3,30}+)?\s*+\Z"
)
_LONGEST_CLOSING = 160
# With no sign-off: a name on a line of its own, and a few short lines that end in a telephone number.
_BUSINESS_CARD = re.compile(
    r"\n\n(?:[A-ZÀ-Þ][a-zß-ÿ'.-]++ ){1,2}+[A-ZÀ-Þ][\w'-]++[ \t]*+\n(?:[A-ZÀ-Þ][^\n:.]{2,60}+\.?\n){1,3}"
    r"(?:(?i:tel|phone|mobile|cell|direct|office|[tmp])[.:]? ?[+(]?|[+(])\d[\d ().-]{7,20}+[^\n]{0,40}+"
    r"(?:\n[^\n]{0,60}+){0,3}+\s*+\Z"
)
_LEGAL_WORDS = re.compile(
    r"confidenti|intended (?:only|solely|for|recipient)|privileged|addressee|vertraulich|in error", re.I
)
_SIGNATURE_LINES = 12
_WORDS_IN_A_SIGNATURE_LINE = 8


def strip_subject_marks(text: str) -> str:
    return _SUBJECT_MARKS.sub("", text)


def strip_closing(text: str) -> str:
    closing = _CLOSING.search(text, max(len(text) - _LONGEST_CLOSING, 0))
    return text[: closing.start()].rstrip() if closing else text


def strip_mail_boilerplate(text: str) -> str:
    if ":" in text:
        text = _HEADERS.sub(
            lambda block: "\n".join([*map(strip_subject_marks, _SUBJECT.findall(block[0])), "\n"]), text
        )
    text = _GREETING.sub("", _REPLY_LINE.sub("", text))
    if (card := _BUSINESS_CARD.search(text)) and is_prose(text[: card.start()]):
        text = text[: card.start()]
    # Thanks that come before anything is said end nothing.
    pieces = []
    index = 0
    opening = len(text) - len(text.lstrip())
    for sign_off in _SIGN_OFF.finditer(text):
        if sign_off.start() >= max(index, opening + 1) and _is_sign_off(sign_off[0].strip("> \t\n")):
            pieces.append(text[index : sign_off.start()])
            index = _end_of_signature(text, sign_off.end())
    return "\n".join([*pieces, text[index:]])


def _is_sign_off(line: str) -> bool:
    """Not a heading such as "Best practices", nor the end of a wrapped sentence."""
    return line == "--" or (line[0].isupper() and (line[-1] in ",!" or "best" not in line.lower() or "ards" in line))


def _end_of_signature(text: str, index: int) -> int:
    """A signature is short lines that are no sentences, and then perhaps a legal notice."""
    for line in text[index : index + 4000].split("\n")[:_SIGNATURE_LINES]:
        words = line.strip("> \t").split()
        is_sentence = len(words) > 3 and (words[-1][-1] in ".?!:" or sum(map(str.islower, words)) > len(words) / 2)
        if len(words) > _WORDS_IN_A_SIGNATURE_LINE or is_sentence or line.startswith(("#", "- ", "* ")):
            paragraph = text[index : index + 2000].partition("\n\n")[0]
            return index + len(paragraph) * (len(_LEGAL_WORDS.findall(paragraph)) > 1)
        index += len(line) + 1
    return index
