"""Bracketed markup: wiki links and templates, Jira's macros, shortcodes and stage directions."""

import re
from collections import Counter

from enricher.preprocess.marks import BREAK, GAP
from enricher.preprocess.prose import is_surely_prose

_NESTING = 4
_TEMPLATE_OR_LINK = re.compile(r"\{\{(?P<template>[^{}]*+)\}\}|\{%[^{}]*+\}|\[\[(?P<link>[^\[\]]*+)\]\]")
# Jira's {panel:title=Notes}, a shortcode, a footnote, or AsciiDoc's xref:page.adoc[its text].
_TAG = re.compile(
    r"\{(?P<macro>[a-z]++)(?::[^{}\n]{0,200}+)?\}"
    r"|(?P<target>(?<![^\s(])[a-z]++:[^\s\[\]]{1,300}+)?\[(?P<end>/)?(?P<name>[\w-]*+)(?P<rest>[^\[\]\n]{0,1000}+)\]"
)
# Tags for type, which may stand inside a phrase.
_INLINE = frozenset("b i u s url color size font".split())
_CODE = frozenset(["code", "noformat"])
_LONGEST_DIRECTION = 30


def strip_brackets(text: str) -> str:
    for _ in range(_NESTING):
        text, found = _TEMPLATE_OR_LINK.subn(_shown_text, text)
        if not found:
            break
    tags = list(_TAG.finditer(text))
    closed = {tag["name"].lower() for tag in tags if tag["end"]}
    counts = Counter(tag[0] for tag in tags)
    last_of = {_name_of(tag): tag for tag in tags}

    pieces = []
    done = 0
    open_code = None
    for tag in tags:
        name = _name_of(tag)
        if open_code is None:
            pieces += [text[done : tag.start()], _replacement(tag, closed, counts[tag[0]])]
            if name in _CODE and last_of[name] is not tag:
                open_code = name
        elif name == open_code:
            open_code = None
        done = tag.end()
    pieces.append(text[done:])
    return "".join(pieces)


def _name_of(tag: re.Match[str]) -> str:
    return (tag["macro"] or tag["name"]).lower()


def _shown_text(match: re.Match[str]) -> str:
    if match["link"] is not None:
        target, *options = match["link"].split("|")
        namespace, colon, page = target.strip().partition(":")
        is_file_or_category = colon and " " not in namespace + page[:1] and (not options or "." in page[-5:])
        if is_file_or_category:
            return GAP
        return options[-1] if options else target
    # Of a template, a quotation stays, or whatever lies between two pairs of braces that a text merely mentions.
    kept = [GAP]
    for argument in (match["template"] or "").split("|"):
        name, equals, value = argument.rpartition("=")
        if (not equals or name.strip() in ("text", "quote", "1")) and is_surely_prose(value):
            kept += [value, GAP]
    return "".join(kept)


def _replacement(tag: re.Match[str], closed: set[str], count: int) -> str:
    name = _name_of(tag)
    rest = tag["rest"] or ""
    if tag["target"]:
        return GAP if "::" in tag["target"] or "=" in rest else tag["name"] + rest
    if "|" in rest:
        # Jira's [its text|address]
        return tag["name"] + rest.partition("|")[0]
    # A shortcode is known by its end tag or its attributes.
    if tag["macro"] or name in closed or "=" in rest or ("_" in name and not rest):
        return "" if name in _INLINE else BREAK
    is_footnote_or_user = (name + rest).lstrip("^").isdigit() or tag[0].startswith("[~")
    return GAP if is_footnote_or_user or _is_direction(tag, count) else tag[0]


def _is_direction(tag: re.Match[str], count: int) -> bool:
    """Such as [Music] or [citation needed]: short, and alone on its line, repeated, shouted or stuck to a sentence."""
    text = tag[0]
    before = tag.string[max(tag.start() - 1, 0) : tag.start()]
    after = tag.string[tag.end() : tag.end() + 1]
    is_alone = before in ("", "\n") and after in ("", "\n") and len(tag.string) > len(text)
    is_shouted = text.isupper() and len(text) > 8
    return len(text) <= _LONGEST_DIRECTION and (is_alone or count > 1 or is_shouted or before in (".", ","))
