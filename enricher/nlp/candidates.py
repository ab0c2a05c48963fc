"""Find the stretches of a document that could be keyphrases, and group those that are variants of each other."""

from bisect import bisect_left
from collections.abc import Iterable
from functools import cached_property, lru_cache
from itertools import chain, count

import numpy as np

from enricher.nlp.document import Document, Protected
from enricher.nlp.grammar import NOMINAL, Role, role_pattern
from enricher.nlp.name_boundaries import find_bounds
from enricher.nlp.tags import Tag
from enricher.nlp.terms import MAX_PHRASE_WORDS, find_terms, negating_suffixes
from enricher.nlp.words import IS_SPECIFIC, Kind, Word

_LONGEST_RUN = 24
_RUN = role_pattern(
    "[noun name adjective gerund participle]"
    " (?:[noun name adjective gerund participle number] | [linker possessive] article? (?=[noun name adjective]))*"
)
_RUN_WITH_VERBS = role_pattern("[noun name adjective verb]+")


class Candidates:
    """Phrases in order of first occurrence, and their occurrences in text order."""

    def __init__(self, keys: list[str], starts: np.ndarray, ends: np.ndarray, phrase_of: np.ndarray) -> None:
        self.keys = keys
        # For each occurrence: where it starts and ends, and the index in `keys` of its phrase.
        self.starts = starts
        self.ends = ends
        self.phrase_of = phrase_of
        # The occurrences sorted by phrase; and for each phrase, how many it has, where they begin, and the first.
        self.by_phrase = phrase_of.argsort(kind="stable")
        self.counts = np.bincount(phrase_of)
        self.offsets = self.counts.cumsum() - self.counts
        self.first = self.by_phrase[self.offsets]

    def __len__(self) -> int:
        return len(self.keys)

    def within(self, start: int, end: int) -> list[tuple[int, int, int]]:
        """The occurrences that start from `start` to before `end`, each as its start, its end and its phrase."""
        starts, ends, phrases = self._as_lists
        some = slice(bisect_left(starts, start), bisect_left(starts, end))
        return list(zip(starts[some], ends[some], phrases[some], strict=True))

    def span(self, phrase: int) -> tuple[int, int]:
        """Where the phrase first occurs."""
        first = self.first.item(phrase)
        return self.starts.item(first), self.ends.item(first)

    def spans(self, phrase: int) -> list[tuple[int, int]]:
        starts, ends, _ = self._as_lists
        offset = self.offsets.item(phrase)
        occurrences = self.by_phrase[offset : offset + self.counts.item(phrase)].tolist()
        return [(starts[occurrence], ends[occurrence]) for occurrence in occurrences]

    @cached_property
    def _as_lists(self) -> tuple[list[int], list[int], list[int]]:
        return self.starts.tolist(), self.ends.tolist(), self.phrase_of.tolist()

    def commonest(self, most: int) -> "Candidates":
        """At most so many phrases: the commonest, and among equals the earliest."""
        if len(self) <= most:
            return self
        kept = np.sort(np.argsort(-self.counts, kind="stable")[:most])
        stays = np.isin(self.phrase_of, kept)
        keys = [self.keys[phrase] for phrase in kept]
        return Candidates(keys, self.starts[stays], self.ends[stays], kept.searchsorted(self.phrase_of[stays]))


def group(document: Document, spans: Iterable[tuple[int, int]]) -> Candidates:
    """Make candidates of spans, which must come in text order.

    A protected phrase takes the place of whatever would cut it in two. Longer phrases around it stay.
    """
    word_keys = document.keys
    spans = list(spans)
    if document.protected:
        whole: dict[tuple[int, int], str] = {}
        inside: set[int] = set()
        for key, phrase in document.protected.items():
            for start, end in phrase.spans:
                whole[start, end] = key
                inside.update(range(start + 1, end))
        spans = sorted({*whole, *(span for span in spans if inside.isdisjoint(span))})
        keys = [whole.get(span) or "".join(word_keys[slice(*span)]) for span in spans]
    else:
        keys = ["".join(word_keys[start:end]) for start, end in spans]
    numbers = dict(zip(dict.fromkeys(keys), count(), strict=False))
    starts, ends = np.fromiter(chain.from_iterable(spans), np.intp, 2 * len(keys)).reshape(-1, 2).T.copy()
    return Candidates(list(numbers), starts, ends, np.fromiter(map(numbers.__getitem__, keys), np.intp, len(keys)))


def protect(document: Document, phrases: Iterable[str]) -> None:
    """Mark where these phrases occur, in any case, number or hyphenation."""
    keys = document.keys
    for label in phrases:
        # Also as plain lower case, where "Windows" or "AIDS" has another key.
        spellings = document.lexicon.words([label])
        if " " in label:
            spellings += document.lexicon.words([label.lower()])
        wanted = [_key_of(words) for words in spellings]
        is_one_word = len(spellings[0]) == 1
        spans = []
        for start, first in enumerate(keys):
            if not (wanted[0].startswith(first) or wanted[-1].startswith(first)):
                continue
            for end in range(start + 1, min(start + 2 * MAX_PHRASE_WORDS, len(keys) - 1) + 1):
                if "".join(keys[start:end]) in wanted and (not is_one_word or _is_meant(document, start, label)):
                    spans.append((start, end))
        if spans:
            document.protected[wanted[0]] = Protected(label, spans)


def _key_of(words: list[Word]) -> str:
    return "".join([word.key for word in words])


def _is_meant(document: Document, index: int, label: str) -> bool:
    """Whether a word is the protected one, and not an everyday word of the same letters: Go and go, IT and it."""
    word = document.words[index]
    tag = document.tags[index]
    before = document.roles[index - 1]
    if not document.is_ordinary(index) and word.lower not in document.lexicon.stop_words:
        return True
    is_noun = tag in (Tag.NOUN, Tag.NAME) or document.roles[index] in NOMINAL
    if label.islower():
        return is_noun or tag != Tag.VERB
    if before != Role.PUNCTUATION:
        return word.text != word.lower or (is_noun and word.kind != Kind.STOP)
    # Any word has a capital at the start of a sentence. As a subject, it is followed by a verb.
    following = document.words[index + 1]
    is_subject = document.tags[index + 1] == Tag.VERB and following.lower.endswith("s")
    return word.text == label and (is_noun or label.isupper() or is_subject)


def grammar_spans(document: Document) -> list[tuple[int, int]]:
    """Every stretch that fits the language's grammar, also inside a longer one, and that says something."""
    language = document.language
    roles = document.roles
    specific = [0, *document.traits[:, IS_SPECIFIC].cumsum().tolist()]
    bounds = find_bounds(document)
    terms = []
    for start, joint, end in find_terms(document):
        terms.append((start, end))
        document.terms.add("".join(document.keys[start:end]))
        bounds.no_start.update(range(start + 1, end))
        # A name says something without its number, as "iPhone" does.
        last_whole = joint if roles[joint] == Role.NUMBER else start
        bounds.no_end.update(range(last_whole + 1, end))
    for suffix in negating_suffixes(document):
        bounds.join(suffix - 1, suffix + 1)
    no_start = bounds.no_start
    no_end = bounds.no_end
    breaks = bounds.breaks
    spans = []
    runs = _RUN if language.word_separator else _RUN_WITH_VERBS
    for run in runs.finditer(roles):
        offset = run.start()
        for start, end in _fitting(run[0], language.grammar):
            start, end = offset + start, offset + end
            if specific[start] != specific[end] and end not in no_end and start not in no_start:
                spans.append((start, end))
    if breaks:
        spans = [(start, end) for start, end in spans if end - start == 1 or breaks.isdisjoint(range(start + 1, end))]
    return sorted({*spans, *terms}) if terms else spans


def noun_phrases(document: Document) -> Candidates:
    """The longest stretches of adjectives and nouns: the candidates of the published methods.

    The bounds only keep a list of words from becoming one phrase.
    """
    pattern = "adjective{0,6} [noun name]{1,10}"
    if document.language.adjectives_follow:
        pattern += " adjective{0,6}"
    return group(document, (match.span() for match in role_pattern(pattern).finditer(document.roles)))


def _fitting(roles: str, grammar: str) -> tuple[tuple[int, int], ...]:
    if len(roles) <= _LONGEST_RUN:
        return _cached_fitting(roles, grammar, MAX_PHRASE_WORDS)
    # So long a run is a list of words. It holds no long phrase, and would only fill the cache.
    return _cached_fitting.__wrapped__(roles, grammar, 2)


@lru_cache(maxsize=20_000)
def _cached_fitting(roles: str, grammar: str, longest: int) -> tuple[tuple[int, int], ...]:
    fits = role_pattern(grammar).fullmatch
    spans = []
    for start in range(len(roles)):
        for end in range(start + 1, min(start + longest, len(roles)) + 1):
            if fits(roles[start:end]):
                spans.append((start, end))
    return tuple(spans)
