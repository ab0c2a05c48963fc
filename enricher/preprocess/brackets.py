"""Bracketed markup: links, images, templates, shortcodes and stage directions."""

import re
from collections import Counter

from enricher.preprocess.marks import BREAK, GAP, is_prose

_NESTING = 4
_TEMPLATE = re.compile(r"\{\{[^{}]*+\}\}|\{%[^{}]*+\}")
# Jira's and Confluence's: {panel:title=Notes}.
_MACRO = re.compile(r"\{([a-z]++)(?::[^{}\n]{0,200}+)?\}")
_WORDS_OF_PROSE = 6
_WIKI_LINK = re.compile(r"\[\[([^\[\]]*+)\]\]")
_IMAGE_OR_FOOTNOTE = re.compile(r"!\[[^\[\]]*+\]\([^()]*+\)|\[\^?\d++\]|\[~[\w.:-]++\]")
# The last is a macro, as in xref:page.adoc[its text].
_LINK = re.compile(
    r"\[([^\[\]]*+)\](?:\((?:[^()\s]|\([^()\s]*+\))*+(?: \"[^\"\n]*+\")?\)|\[[\w .-]*+\](?!\[))"
    r"|(?<![^\s(])[a-z]++:(?!:)[^\s\[\]]{1,300}+\[([^\[\]]*+)\]"
)
_BRACKETED = re.compile(r"\[(?P<end>/)?(?P<name>[^\W\d][\w-]*+)(?P<rest>[^\[\]\n]{0,1000}+)\]")
# A forum's tags for type, which may stand inside a phrase.
_INLINE = frozenset("b i u s url color size font".split())
_LONGEST_DIRECTION = 30


def strip_brackets(text: str) -> str:
    for _ in range(_NESTING if "{" in text or "[[" in text else 0):
        text = _WIKI_LINK.sub(_shown_of_wiki_link, _TEMPLATE.sub(_prose_of_template, text))
    if "{" in text:
        text = _MACRO.sub(lambda macro: "" if macro[1] in _INLINE else BREAK, text)
    if "[" not in text:
        return text
    closed = {tag["name"].lower() for tag in _BRACKETED.finditer(text) if tag["end"]}
    text = _BRACKETED.sub(lambda tag: _without_shortcode(tag, closed), text)
    text = _LINK.sub(lambda link: link[1] or link[2] or "", _IMAGE_OR_FOOTNOTE.sub(GAP, text))
    counts = Counter(tag[0] for tag in _BRACKETED.finditer(text))
    return _BRACKETED.sub(lambda tag: GAP if _is_direction(tag, counts[tag[0]]) else tag[0], text)


def _prose_of_template(template: re.Match[str]) -> str:
    """Such as a quotation, or whatever lies between two pairs of braces that a text merely mentions."""
    arguments = (re.sub(r"^\s*+(?:text|quote|\d) ?=", "", one) for one in template[0][2:-2].split("|"))
    kept = (one for one in arguments if "=" not in one and one.count(" ") >= _WORDS_OF_PROSE and is_prose(one))
    return GAP + "".join(one + GAP for one in kept)


def _shown_of_wiki_link(link: re.Match[str]) -> str:
    target, *options = link[1].split("|")
    is_file_or_category = re.match(r"\w+:\S", target) and (not options or re.search(r"\.\w{3,4}$", target.strip()))
    return GAP if is_file_or_category else (options or [target])[-1]


def _without_shortcode(tag: re.Match[str], closed: set[str]) -> str:
    """A shortcode is known by its end tag or its attributes."""
    name = tag["name"].lower()
    is_link = tag.string.startswith("(", tag.end())
    if not is_link and (name in closed or "=" in tag["rest"] or ("_" in name and not tag["rest"])):
        return "" if name in _INLINE else BREAK
    return tag[0]


def _is_direction(tag: re.Match[str], count: int) -> bool:
    """Such as [Music] or [citation needed]: short, and alone on its line, repeated, shouted or stuck to a sentence."""
    text = tag[0]
    before = tag.string[max(tag.start() - 1, 0) : tag.start()]
    after = tag.string[tag.end() : tag.end() + 1]
    is_alone = before in ("", "\n") and after in ("", "\n") and len(tag.string) > len(text)
    is_shouted = text.isupper() and len(text) > 8
    return len(text) <= _LONGEST_DIRECTION and (is_alone or count > 1 or is_shouted or before in (".", ","))
