"""Write a phrase so that every document writes it alike: singular, in its own case, with one spelling of compounds."""

from collections.abc import Sequence

from enricher.facets.spelling import joiner, parts_of
from enricher.profile.profile import Profile
from enricher.text.document import Document

Span = tuple[int, int]


def label_of(document: Document, spans: Sequence[Span]) -> str:
    start, end = spans[0] if len(spans) == 1 else min(spans[:8], key=lambda span: _oddness(document, span))
    words, roles, language = document.words[start:end], document.roles[start:end], document.language
    texts = [word.text for word in words]
    if not language.word_separator:
        return _join_unspaced(texts)
    if _starts_sentence(document, start) and _is_capitalised_for_its_place(document, start, end):
        texts[0] = words[0].lower
    if document.written and "P" in roles:
        texts = [
            _as_a_name(text, document.written) if role == "P" else text for text, role in zip(texts, roles, strict=True)
        ]
    for place in _inflected_places(document, start, end):
        singular, text = words[place].singular, texts[place]
        if singular != words[place].lower:
            # As much of the written case as the singular shares: GPUs, iPhones.
            texts[place] = text[: len(singular)] if text.lower().startswith(singular) else singular
    if language.code == "en":
        return _respell(document, start, texts)
    return "".join(
        text + " " * (word.space or text[-1] != "'") for text, word in zip(texts, words, strict=True)
    ).strip()


def shared_label(document: Document, spans: Sequence[Span], own: str, profile: Profile) -> str:
    """The collection's usual spelling of a phrase that this document would label `own`."""
    words, code = document.words[slice(*spans[0])], document.language.code
    key = "".join([word.key for word in words])
    long_form = profile.acronyms(code).get(key) if words[0].kind == "a" else None
    # Unless this document defines the acronym as something else.
    if long_form and not any(
        document.words[start - 1].text == "(" and not _ends_with(document, start - 1, long_form) for start, _ in spans
    ):
        return profile.phrases(code)[long_form].label
    full_name = profile.full_names(code).get(key) if own != own.lower() else None
    # Unless this document gives it another first name.
    if full_name and all(
        document.roles[start - 1] != "P" or _ends_with(document, end, full_name) for start, end in spans
    ):
        return profile.phrases(code)[full_name].label
    shared = profile.phrases(code).get(key)
    if shared is None or shared.label.lower() == own.lower():
        return own
    # Williams is not William, nor are the Giants a giant.
    is_name = len(words) == 1 and (own.istitle() or shared.label.istitle()) and not document.language.capitalises_nouns
    return own if is_name and own.lower().endswith("s") != shared.label.lower().endswith("s") else shared.label


def _ends_with(document: Document, end: int, key: str) -> bool:
    return "".join([word.key for word in document.words[max(end - 8, 0) : end]]).endswith(key)


def _oddness(document: Document, span: Span) -> tuple[bool, int, int]:
    """The most ordinary occurrence is inside a sentence, with the fewest capitals."""
    start, end = span
    capitals = sum(word.text != word.lower for word in document.words[start:end])
    is_placed = start < document.title_length or _starts_sentence(document, start)
    return is_placed, capitals, document.words[end - 1].singular != document.words[end - 1].lower


def _starts_sentence(document: Document, place: int) -> bool:
    return document.words[place - 1].text[0] in '.!?:|"'


def _is_capitalised_for_its_place(document: Document, start: int, end: int) -> bool:
    word, role = document.words[start], document.roles[start]
    if word.text[1:] != word.lower[1:] or len(word.text) == 1 or role == "P":
        return False
    if document.language.capitalises_nouns:
        return role != "N"
    is_part_of_a_name = end - start > 1 and document.words[start + 1].text.istitle()
    return not is_part_of_a_name and not (
        role == "A" and word.lower.endswith(("ian", "ese", "eli", "can", "ish", "ean"))
    )


def _as_a_name(text: str, written: dict[str, str]) -> str:
    original = written.get(text, text)
    return original.capitalize() if original.isupper() and text.islower() and len(text) > 4 else original


def _inflected_places(document: Document, start: int, end: int) -> range:
    """The words that take the phrase's number: its head, and the adjectives that agree with it. Names keep theirs."""
    roles = document.roles[start:end].partition("L")[0]
    if not roles:
        return range(0)
    follow = document.language.adjectives_follow
    head = max(roles.find("N"), 0) if follow else len(roles) - 1
    word = document.words[start + head]
    is_name = roles[head] == "P" or (word.text.istitle() and not _starts_sentence(document, start + head))
    if word.singular == word.lower or (is_name and word.kind != "a"):
        return range(0)
    return range(0 if follow else head, len(roles))


def _respell(document: Document, start: int, texts: list[str]) -> str:
    common, stop = document.lexicon.common_words, document.lexicon.stop_words
    label = previous = previous_role = ""
    for place, text in enumerate(texts, start):
        role = document.roles[place]
        is_plain = text.islower() and role not in "PLS#" and (text.isalpha() or text.replace("-", "").isalpha())
        parts = parts_of(text, document.words[place].zipf, common) if is_plain else [text]
        for number, part in enumerate(parts):
            written = " " if number == 0 else "-" if "-" in text else ""
            if previous and is_plain:
                are_nouns = role == "N" and (number > 0 or previous_role == "N")
                label += joiner(previous, part, written, are_nouns, common, stop)
            elif label and role != "S":
                label += " "
            label += part
            previous = part if is_plain else ""
        previous_role = role
    return label


def _join_unspaced(texts: list[str]) -> str:
    """Only two words in the Latin alphabet need a space between them."""
    label = texts[0]
    for text in texts[1:]:
        label += " " * (label[-1].isascii() and text[0].isascii()) + text
    return label
