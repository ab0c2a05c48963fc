"""Write a phrase as its document does, but in the singular and in its own case; or as the collection usually does."""

from collections.abc import Sequence

from enricher.nlp.document import Document
from enricher.nlp.grammar import Role
from enricher.nlp.words import IS_PLURAL, Kind
from enricher.profile.profile import Profile

Span = tuple[int, int]
_COMPARED_OCCURRENCES = 8
_LONGEST_LONG_FORM = 8


def label_of(document: Document, spans: Sequence[Span]) -> str:
    start, end = spans[0]
    if len(spans) > 1:
        start, end = min(spans[:_COMPARED_OCCURRENCES], key=lambda span: _atypicality(document, span))
    words = document.words[start:end]
    roles = document.roles[start:end]
    language = document.language
    texts = [word.text for word in words]
    if not language.word_separator:
        return _join_unspaced(texts)
    if _starts_sentence(document, start) and _is_capitalised_for_its_place(document, start, end):
        texts[0] = words[0].lower
    if document.written and Role.NAME in roles:
        for index, role in enumerate(roles):
            if role == Role.NAME:
                texts[index] = _as_a_name(texts[index], document.written)
    for index in _inflected_indices(document, start, end):
        if words[index].singular != words[index].lower:
            texts[index] = _in_the_case_of(texts[index], words[index].singular)
    label = texts[0]
    for before, word, text in zip(words, words[1:], texts[1:], strict=False):
        is_glued = word.kind == Kind.POSSESSIVE or (not before.space and (before.text[-1] in "'()" or text in "()"))
        if not is_glued:
            label += " "
        label += text
    return label


def shared_label(document: Document, spans: Sequence[Span], own: str, profile: Profile) -> str:
    """The collection's usual spelling of a phrase that this document would label `own`."""
    start, end = spans[0]
    code = document.language.code
    key = "".join(document.keys[start:end])
    phrases = profile.phrases(code)
    fuller = _long_form(document, spans, key, profile) or _full_name(document, spans, key, own, profile)
    if fuller:
        return phrases[fuller].label
    shared = phrases.get(key)
    if shared is None:
        return _in_usual_spelling(document, own, profile)
    if shared.label.lower() == own.lower() or (profile.may_split_words and shared.label.count(" ") > own.count(" ")):
        return own
    # Williams is not William, nor are the Giants a giant.
    is_name = end - start == 1 and (own.istitle() or shared.label.istitle()) and not document.language.capitalises_nouns
    if is_name and own.lower().endswith("s") != shared.label.lower().endswith("s"):
        return own
    return shared.label


def _long_form(document: Document, spans: Sequence[Span], key: str, profile: Profile) -> str | None:
    """What an acronym stands for, unless this document defines it as something else."""
    if document.words[spans[0][0]].kind != Kind.ACRONYM:
        return None
    long_form = profile.acronyms(document.language.code).get(key)
    if not long_form:
        return None
    for start, _ in spans:
        if document.words[start - 1].text == "(" and not _ends_with(document, start - 1, long_form):
            return None
    return long_form


def _full_name(document: Document, spans: Sequence[Span], key: str, own: str, profile: Profile) -> str | None:
    """Whose surname it is, unless this document gives it another first name."""
    if own.islower():
        return None
    full_name = profile.full_names(document.language.code).get(key)
    if not full_name:
        return None
    for start, end in spans:
        if document.roles[start - 1] == Role.NAME and not _ends_with(document, end, full_name):
            return None
    return full_name


def _in_usual_spelling(document: Document, label: str, profile: Profile) -> str:
    """Write a rare phrase's parts as the collection mostly does: "heat-pump" or "heat pump", "grey" or "gray"."""
    if profile.may_split_words:
        return label
    american_form = document.lexicon.inflection.american_form
    phrases = profile.phrases(document.language.code)
    words = label.split(" ")
    for index, word in enumerate(words):
        key = american_form(word)
        if not key and "-" in word:
            key = word.replace("-", "")
        if not key or key not in phrases:
            continue
        usual = phrases[key].label
        closed_up = usual.replace(" ", "").replace("-", "")
        if usual.islower() and (american_form(usual) or closed_up == key):
            words[index] = usual
    return " ".join(words)


def _ends_with(document: Document, end: int, key: str) -> bool:
    return "".join(document.keys[max(end - _LONGEST_LONG_FORM, 0) : end]).endswith(key)


def _atypicality(document: Document, span: Span) -> tuple[bool, int, int]:
    """The most ordinary occurrence is inside a sentence, with the fewest capitals, in the singular."""
    start, end = span
    capitals = sum(word.text != word.lower for word in document.words[start:end])
    is_placed = start < document.title_length or _starts_sentence(document, start)
    return is_placed, capitals, len(document.words[end - 1].lower)


def _starts_sentence(document: Document, index: int) -> bool:
    return document.words[index - 1].text[0] in '.!?:|"'


def _is_capitalised_for_its_place(document: Document, start: int, end: int) -> bool:
    word = document.words[start]
    role = document.roles[start]
    if word.text[1:] != word.lower[1:] or len(word.text) == 1 or role == Role.NAME:
        return False
    if document.language.capitalises_nouns:
        return role != Role.NOUN
    is_part_of_a_name = end - start > 1 and document.words[start + 1].text.istitle()
    return not is_part_of_a_name and not (role == Role.ADJECTIVE and _has_its_own_capital(document, start))


def _has_its_own_capital(document: Document, index: int) -> bool:
    """As "Italian" has, and any common word that a dictionary lacks in lower case."""
    lexicon = document.lexicon
    lower = document.words[index].lower
    return lower in lexicon.inflection.from_names or (lower in lexicon.common_words and not document.is_ordinary(index))


def _as_a_name(text: str, written: dict[str, str]) -> str:
    original = written.get(text, text)
    if original.isupper() and text.islower() and len(text) > 4:
        return original.capitalize()
    return original


def _in_the_case_of(text: str, singular: str) -> str:
    """As much of the written case as the singular shares: GPUs, iPhones, Häuser."""
    if text.lower().startswith(singular):
        return text[: len(singular)]
    return singular.capitalize() if text.istitle() else singular


def _inflected_indices(document: Document, start: int, end: int) -> range:
    """The words that take the phrase's number: its head, and the adjectives that agree with it. Names keep theirs."""
    language = document.language
    roles = document.roles[start:end].partition(Role.LINKER)[0]
    if not roles or (language.is_richly_inflected and end - start > 1):
        return range(0)
    if language.adjectives_follow:
        head = max(roles.find(Role.NOUN), 0)
        indices = range(len(roles))
    else:
        head = len(roles) - 1
        indices = range(head, len(roles))
    word = document.words[start + head]
    has_a_capital = word.text.istitle() and not language.capitalises_nouns
    is_name = roles[head] == Role.NAME or (has_a_capital and not _starts_sentence(document, start + head))
    if word.singular == word.lower or (is_name and word.kind != Kind.ACRONYM):
        return range(0)
    # If one of them has no sure singular, the others would no longer agree with it.
    for index in indices:
        agreeing = document.words[start + index]
        if agreeing.singular == agreeing.lower and _may_be_plural(document, start + index):
            return range(0)
    return indices


def _may_be_plural(document: Document, index: int) -> bool:
    """Also where the table takes it for the form of a verb, as with "usées"."""
    lower = document.words[index].lower
    if document.traits[index, IS_PLURAL]:
        return True
    return lower.endswith(("es", "és")) and lower[:-1] in document.lexicon.zipf


def _join_unspaced(texts: list[str]) -> str:
    """Only two words in the Latin alphabet need a space between them."""
    label = texts[0]
    for text in texts[1:]:
        if label[-1].isascii() and text[0].isascii():
            label += " "
        label += text
    return label
