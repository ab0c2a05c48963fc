"""A stored field as paragraphs for a person to read. Unlike the extractor, a reader wants links, addresses and code."""

from itertools import groupby

from enricher.preprocess.html_text import markdown_text
from enricher.preprocess.markup import parse_markup
from enricher.preprocess.mime import decode_mail
from enricher.preprocess.rich_text import decode_json


def paragraphs_of(stored: str) -> list[str]:
    text = decode_mail(decode_json(stored).replace("\r\n", "\n"))
    # Plain text is Markdown too.
    text = (
        parse_markup(text, for_reader=True) if "<" in text or "&lt;" in text else markdown_text(text, for_reader=True)
    )
    paragraphs = []
    for is_text, lines in groupby(map(str.strip, text.split("\n")), bool):
        if is_text:
            paragraphs.append(" ".join(" ".join(lines).split()))
    return paragraphs
